"""Learn transfer patterns, and translate with them."""
