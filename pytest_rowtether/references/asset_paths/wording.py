"""Why a path names no asset. Each phrase follows the name of a field or setting."""

from pytest_rowtether.results.fault import Code
from pytest_rowtether.results.review import State

KIND = "assetExists"

MALFORMED = Code(KIND, 'names "{path}", which is no asset\'s path.', "Write it like /Game/Folder/Asset.")
NO_OBJECT = Code(
    KIND,
    'names "{path}", but that package holds nothing called {object}.',
    "The asset there is {package}.{package:short}.",
)
DEAD_END = Code(
    KIND, 'names "{written}", which is a redirector that leads nowhere.', "Restore the asset, or pick another."
)
NO_PLUGIN = Code(KIND, 'names "{package}", but the project has no plugin {mount}.', 'Did you mean "{replacement}"?')
NO_CLASS = Code(
    KIND,
    'names the C++ class "{path}", which no header of that module declares.',
    "Restore it, or pick another. "
    "If it was renamed or moved, add a ClassRedirects line under [CoreRedirects] in Config/DefaultEngine.ini.",
)
NOT_A_CLASS = Code(
    "not-a-class",
    'holds a class, but names the asset "{path}", so it loads nothing.',
    'If that is a Blueprint, write "{replacement}". Else pick a class.',
)
WRONG_CLASS = Code(
    "wrong-class",
    'holds a U{wanted}, but "{written}" is a U{found}, so it loads nothing.',
    "Pick an asset of the right class.",
)
UNKNOWN = Code("asset-unavailable", 'names "{path}", which cannot be looked for: {cause}.', state=State.NOT_EVALUABLE)

_COMMIT = "Commit the asset, or pick another."
_NAMED, _REDIRECTED = 'names "{written}", which ', 'names "{written}", which is redirected to "{package}", which '
_ABSENT, _EMPTY = "is no asset of the project.", "is a file with no asset in it, as a deletion can leave."
NO_FILE, REDIRECTED_TO_NO_FILE = (Code(KIND, start + _ABSENT, _COMMIT) for start in (_NAMED, _REDIRECTED))
EMPTY, REDIRECTED_TO_EMPTY = (Code(KIND, start + _EMPTY, _COMMIT) for start in (_NAMED, _REDIRECTED))

POINT_AT_NAMESAKE = "An asset of that name is at {namesakes:list 3}. Point there, or leave a redirector."
POINT_AT_NEIGHBOUR = _COMMIT + ' Did you mean "{neighbour}"?'

NOT_CHECKED = "Paths into these folders were not checked, since "
IGNORED = NOT_CHECKED + "Git ignores them"
EXTERNAL = NOT_CHECKED + "externalPaths lists them"
FOREIGN = NOT_CHECKED + "they belong to the engine or to an absent plugin"
