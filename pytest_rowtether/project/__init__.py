"""An Unreal project: which tables it has, and which file each is read from."""
