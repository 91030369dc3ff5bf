"""Whether paths name assets, for the checks and for `assetExists`."""
