"""Read sentence pairs from a TMX file, versions 1.1 to 1.4b."""

from xml.etree.ElementTree import Element

from ..._utils.language_pairs import LanguagePicker
from ..._utils.streams import open_input
from ..._utils.xml_records import language_of, read_records
from .inline import segment_text
from .markup import drop_tags
from .segments import FilePath, Reading, Segments


def tmx_segments(path: FilePath, reading: Reading) -> Segments:
    picker, by_omegat, number = LanguagePicker(reading.languages), False, 0
    with open_input(path) as stream:
        for record, _ in read_records(stream, ("header", "tu"), reading.errors):
            picker.note_source(record.get("srclang", ""))
            if record.tag == "header":
                by_omegat = "omegat" in " ".join(record.attrib.values()).lower()
                continue
            variants: dict[str, Element] = {}
            for variant in record.iterfind("tuv"):
                variants.setdefault(language_of(variant), variant)
            source, target = (
                "" if tag is None else "".join(map(segment_text, variants[tag].iterfind("seg")))
                for tag in picker.choose(tuple(variants))
            )
            if not reading.keep_tags:
                source, target = drop_tags(source, by_omegat), drop_tags(target, by_omegat)
            number += 1
            yield record.get("tuid") or number, source, target
        if not any(picker.picks):
            raise ValueError("the file holds no translation units (<tu>).")
        reading.found.append(picker.check(reading.notes))
