"""A finished dictionary, from which maps can be fitted with any words held out."""

from dataclasses import dataclass, replace

import numpy as np

from .._aligners.procrustes import ProcrustesAligner
from .._core.maps import ChainedMap, apply, project
from .._core.pairs import hold_out, join, n_words, only, without
from ._anchor import anchor_maps, rigid_map
from ._blend import Blend, blended
from ._matching import mutual_neighbours
from ._toolkit import Toolkit
from ._vocabulary import Vocabulary

NO_WORDS = np.empty(0, np.intp)


@dataclass(frozen=True)
class Alignment:
    """Language 0 is the source, 1 the target, and the rest are support languages."""

    kit: Toolkit
    vocabularies: list[Vocabulary]
    links: dict[int, np.ndarray]  # source pairs of the languages that are fitted together
    max_rank: int
    hints: np.ndarray
    bystanders: dict[int, list]  # for each other language, its two-way maps with the source
    partial: bool = False
    blends: tuple[Blend, ...] = ()
    anchor: int | None = None
    is_rigid: bool = False

    def maps(self, held_out: np.ndarray = NO_WORDS) -> list[ChainedMap]:
        """Return every language's map of its own vectors, fitted without these source words."""
        languages = [0, *self.links]
        tuples = without(join(list(self.links.values()), self.partial), held_out)
        spaces = [self.vocabularies[language].vectors for language in languages]
        fitted = dict(zip(languages, self.kit.fit_maps(spaces, tuples), strict=True))
        maps = {i: self.vocabularies[i].preprocessor.then(fitted[i]) for i in languages}
        for language, (source_map, own_map) in self.bystanders.items():
            # Both shared spaces are images of the source, so one converts linearly to the other.
            images = apply(source_map, spaces[0]), apply(fitted[0], spaces[0])
            bridge = ProcrustesAligner(center=False, constraint=None, alpha=1e-3).fit(*images)
            preprocessor = self.vocabularies[language].preprocessor
            maps[language] = preprocessor.then(own_map).then(bridge.maps_[0])
        ordered = [maps[language] for language in sorted(maps)]
        if self.anchor is None:
            return ordered
        anchored = anchor_maps(ordered, self.vocabularies, self.anchor)
        if self.is_rigid:
            pairs = without(self.links[1], held_out)
            anchored[1 - self.anchor] = rigid_map(self.vocabularies, pairs, self.anchor)
        return anchored

    def anchored(self, anchor: int, known: np.ndarray) -> "Alignment":
        """Choose on held-out pairs between the converted maps and a rigid one.

        Normalising loses lengths and the mean, which narrow or exactly congruent spaces need.
        """
        judges = known if n_words(known) >= 100 else self.links[1]
        held_out = hold_out(judges, 0.25, self.kit.random)
        options = [replace(self, anchor=anchor, is_rigid=rigid) for rigid in (True, False)]
        if not len(held_out):
            return options[0]

        def merit(option: Alignment) -> float:
            return self.kit.reciprocal_rank(
                option.project(option.maps(held_out)), only(judges, held_out)
            )

        return max(options, key=merit)

    def unseen(self, words: np.ndarray) -> "Alignment":
        """Return the alignment as if the seed had lacked these words.

        Like any other word they then get induced pairs, right or wrong, which the maps fit.
        """
        A, B = self.project(self.maps(words))
        induced = only(
            mutual_neighbours(self.kit, A[: self.max_rank], B[: self.max_rank])[0], words
        )
        pairs = np.vstack([without(self.links[1], words), induced, only(self.hints, words)])
        return replace(self, links=self.links | {1: pairs})

    def as_rows(self, pairs: np.ndarray) -> np.ndarray:
        """Turn places in the source and target vocabularies into rows of their spaces."""
        return np.column_stack([self.vocabularies[s].rows[pairs[:, s]] for s in (0, 1)])

    def project(self, maps: list) -> tuple[np.ndarray, np.ndarray]:
        """Return the source and target vocabularies in the shared space."""
        A, B = (project(maps[i], self.vocabularies[i].raw) for i in (0, 1))
        spaces = [vocabulary.space for vocabulary in self.vocabularies]
        return A, blended(B, self.vocabularies[1].rows, self.blends, spaces, maps)
