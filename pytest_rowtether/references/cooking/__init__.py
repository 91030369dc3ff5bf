"""What the cooker puts into the packaged game. Wherever the files leave a doubt, an asset is taken to be cooked."""
