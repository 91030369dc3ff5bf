"""A package's header, and the names and imports that its exports refer to."""

import re
from struct import Struct, pack

int32 = Struct("<i").pack

ENGINES = {  # legacy, UE4, UE5; then the custom versions Editor, FortniteMain, Framework and Core
    "4.10": (-6, 482, 0, -1, -1, -1, -1),
    "4.15": (-7, 510, 0, 17, -1, 22, 2),
    "4.22": (-7, 517, 0, 30, 27, 35, 3),
    "4.27": (-7, 522, 0, 40, 47, 37, 4),
    "5.0": (-8, 522, 1004, 40, 59, 37, 4),
    "5.3": (-8, 522, 1009, 40, 111, 37, 4),
    "5.4": (-8, 522, 1012, 40, 140, 37, 4),
    "5.6": (-9, 522, 1017, 40, 207, 37, 4),
    "5.8": (-9, 522, 1018, 40, 268, 37, 4),
}
ANCIENT = {"4.0": (-6, 352, 0, -1, -1, -1, -1)}
"""Too old for a table. Its summary is right only as far as the offset of its imports."""
_CUSTOM_IDS = [
    (0xE4B068ED, 0xF49442E9, 0xA231DA0B, 0x2E46BB41),
    (0x601D1886, 0xAC644F84, 0xAA16D3DE, 0x0DEAC7D6),
    (0xCFFC743F, 0x43B04480, 0x939114DF, 0x171D2073),
    (0x375EC13C, 0x06E448FB, 0xB50084F0, 0x262A717E),
]
_NUMBERED = re.compile(r"(.+)_(0|[1-9]\d{0,8})")


def fstring(text):
    if not text:
        return int32(0)
    if text.isascii():
        return int32(len(text) + 1) + text.encode() + b"\0"
    units = (text + "\0").encode("utf-16-le")
    return int32(-len(units) // 2) + units


def array(items):
    items = list(items)
    return int32(len(items)) + b"".join(items)


def full_path(path):
    """`/Game/A` stands for `/Game/A.A`."""
    return path if "." in path or path == "None" else f"{path}.{path.rpartition('/')[2]}"


class Package:
    def __init__(self, path, engine):
        self.path = path
        self.asset_name = path.rpartition("/")[2]
        self.legacy, self.ue4, self.ue5, *self.custom = (ENGINES | ANCIENT)[engine]
        self.editor, self.fortnite, self.framework, self.core = self.custom
        self.flags = 0
        self.searchable = {}
        """Names by import."""
        self._soft_packages = {}
        self.editor_only = set()
        """Packages that only editor-only properties refer to."""
        self.tags = {}
        """The bytes on either side of a tag's size, by all that they depend on."""
        self._names, self._encoded, self._imports, self._soft_paths, self._exports = {}, {}, {}, {}, []
        self._import_entries = []

    def name(self, text):
        if text not in self._encoded:
            numbered = _NUMBERED.fullmatch(text)
            entry, number = (numbered[1], int(numbered[2]) + 1) if numbered else (text, 0)
            self._encoded[text] = pack("<ii", self._names.setdefault(entry, len(self._names)), number)
        return self._encoded[text]

    def index(self, path, class_path="/Script/CoreUObject.Object"):
        if path == "None":
            return 0
        if path not in self._imports:
            package, name = full_path(path).split(".", 1)
            if package == self.path:
                return 1
            outer = self._import(package + ".", "/Script/CoreUObject.Package", 0, package)
            self._imports[path] = self._import(full_path(path), class_path, outer, name)
        return self._imports[path]

    def _import(self, key, class_path, outer, name):
        if key not in self._imports:
            entry = b"".join(map(self.name, class_path.split("."))) + int32(outer) + self.name(name)
            self._import_entries.append(entry + self.name("None") * (self.ue4 >= 520) + bytes(4 * (self.ue5 >= 1003)))
            self._imports[key] = -len(self._import_entries)
        return self._imports[key]

    def soft_path(self, path):
        if path != "None":
            self._soft_packages[path.partition(".")[0]] = None
        if self.ue5 >= 1008:
            return int32(self._soft_paths.setdefault(path, len(self._soft_paths)))
        return self._inline_soft_path(path)

    def _inline_soft_path(self, path):
        if self.ue4 < 514:
            return fstring("" if path == "None" else full_path(path))
        asset, _, sub_path = full_path(path).partition(":")
        if self.ue5 < 1007:
            return self.name(asset) + fstring(sub_path)
        package, _, name = asset.partition(".")
        return self.name(package) + self.name(name or "None") + fstring(sub_path)

    def export(self, class_path, name, tags=b"", payload=b"", outer=0, prefix=b""):
        """`tags` lacks the closing `None`."""
        body = prefix + bytes(self.ue5 >= 1011) + tags + self.name("None")
        body += int32(0) * (not name.startswith("Default__")) + payload
        class_index = self.index(class_path, "/Script/CoreUObject.Class")
        self._exports.append((class_index, outer, self.name(name), body))

    def build(self, class_path, registry_tags=None):
        searchable = array(int32(index) + array(map(self.name, names)) for index, names in self.searchable.items())
        soft_packages = b"".join(map(self.name if self.ue4 >= 514 else fstring, self._soft_packages))
        soft_paths = b"".join(map(self._inline_soft_path, self._soft_paths))
        names = b"".join(fstring(name) + bytes(4 * (self.ue4 >= 504)) for name in self._names)
        class_name = class_path if self.ue5 >= 1008 or not class_path else class_path.rpartition(".")[2]
        tags = array(fstring(key) + fstring(value) for key, value in (registry_tags or {}).items())
        entries = [fstring(self.asset_name) + fstring(class_name) + tags] if class_name else []
        registry = bytes(8 * (self.ue4 >= 521)) + array(entries)
        sections = [names, soft_paths, b"".join(self._import_entries), self._export_map(0), searchable]
        sections += [soft_packages, registry, self._used_in_game()]
        offsets = [len(self._summary([0] * 9))]
        for section in sections:
            offsets.append(offsets[-1] + len(section))
        sections[3] = self._export_map(offsets[-1])
        if self.editor_only:
            sections[-2] = pack("<q", offsets[-2]) + registry[8:]
        return b"".join([self._summary(offsets), *sections, *(body for *_, body in self._exports)])

    def _used_in_game(self):
        imports = {index: path.partition(".")[0] for path, index in self._imports.items()}
        lists = [imports[index] for index in sorted(imports, reverse=True)], self._soft_packages
        flags = [[package not in self.editor_only for package in packages] for packages in lists]
        words = [
            sum(bit << at for at, bit in enumerate(bits)).to_bytes(-(-len(bits) // 32) * 4, "little") for bits in flags
        ]
        return b"".join(int32(len(bits)) + data for bits, data in zip(flags, words, strict=True)) * bool(
            self.editor_only
        )

    def _export_map(self, offset):
        ue4, ue5 = self.ue4, self.ue5
        rest = 16 + 4 * (ue4 >= 365) + 16 * (ue5 < 1005) + 4 * (ue5 >= 1006) + 4 * (ue4 >= 485) + 4 * (ue5 >= 1003)
        rest += 20 * (ue4 >= 507) + 16 * (ue5 >= 1010)
        entries = b""
        for class_index, outer, name, body in self._exports:
            entries += int32(class_index) + bytes(4 + 4 * (ue4 >= 508)) + int32(outer) + name + bytes(4)
            entries += pack("<qq" if ue4 >= 511 else "<ii", len(body), offset) + bytes(rest)
            offset += len(body)
        return entries

    def _summary(self, offsets):
        names, soft_paths, imports, exports, searchable, soft_packages, registry, _, header_size = offsets
        legacy, ue4, ue5 = self.legacy, self.ue4, self.ue5
        custom = array(pack("<4Ii", *key, n) for key, n in zip(_CUSTOM_IDS, self.custom, strict=True) if n >= 0)
        fields = [
            pack("<Iiii", 0x9E2A83C1, legacy, 864, ue4) + int32(ue5) * (legacy <= -8) + int32(0),
            bytes(20) + int32(header_size) + custom if ue5 >= 1016 else custom + int32(header_size),
            fstring(self.path if ue5 >= 1008 else "None") + pack("<Iii", self.flags, len(self._names), names),
            pack("<ii", len(self._soft_paths), soft_paths) * (ue5 >= 1008),
            fstring("") * (ue4 >= 516) + bytes(8 * (ue4 >= 459)),
            pack("<4i", len(self._exports), exports, len(self._import_entries), imports),
            bytes(16 * (ue5 >= 1015) + 4 * (ue5 >= 1014)) + int32(searchable),
            pack("<ii", len(self._soft_packages), soft_packages),
            int32(searchable) * (ue4 >= 510) + bytes(4 + 8 * (ue5 >= 1018)),
            bytes(16 * (ue5 < 1016) + 16 * (ue4 >= 518)),
            array([]) + bytes(2 * 14 + 16 + 4 * (legacy > -7)),
            int32(registry) + bytes(16 + 8 * (ue4 >= 507) + 4 * (ue5 >= 1001) + 8 * (ue5 >= 1002) + 4 * (ue5 >= 1009)),
        ]
        return b"".join(fields)
