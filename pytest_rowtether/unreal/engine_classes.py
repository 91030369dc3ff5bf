"""Tells the engine's classes, which know nothing of a game's rows, from the game's own."""

import re
from functools import lru_cache

_ENGINE_PATH = re.compile(
    r"/Engine/|/Script/(Engine|CoreUObject|UnrealEd|Kismet|Slate(Core)?|UMG(Editor)?|AIModule|AIGraph|BehaviorTreeEditor"
    r"|BlueprintGraph|AnimGraph(Runtime)?|AnimationData|AnimationModifiers|Audio(Editor|Mixer|Modulation)|Chaos\w*"
    r"|CinematicCamera|Clothing\w+|ControlRig\w*|EnhancedInput|EnvironmentQueryEditor|Foliage|GeometryCollection\w*"
    r"|IKRig|Interchange\w+|Landscape|LevelSequence|MediaAssets|MeshDescription|Metasound\w+|MovieScene\w*"
    r"|NavigationSystem|Niagara\w*|Paper2D(Editor)?|PCG|Persona|PhysicsCore|PoseSearch|RigVM\w*|Synthesis|Water)\."
)
_BARE_BASES = re.compile(r"/Script/Engine\.(Actor|DataAsset|PrimaryDataAsset)")
_MACHINERY = re.compile(r"/Script/\w+\.\w*(Blueprint|GeneratedClass)|.*\.RigVM\w+")
_PASSES_VALUES_ON = re.compile(
    r"/Script/Engine\.(Kismet(Math|Array|String)Library|Blueprint(Map|Set)Library|DataTableFunctionLibrary)"
)
_ART = re.compile(
    r"Texture(2D|Cube|RenderTarget2D)|StaticMesh|Material(InstanceConstant|Function)?|Sound(Wave|Cue)|Font(Face)?"
    r"|Niagara(System|Emitter|Script)|ParticleSystem|Paper(Sprite|Flipbook)|PhysicsAsset|PoseAsset|ObjectRedirector"
    r"|MapBuildDataRegistry|WorldPartitionHLOD|UserDefined(Struct|Enum)|"
)
_BASES_OF_ASSETS = {
    "Texture2D": ("Texture",),
    "TextureCube": ("Texture",),
    "StaticMesh": (),
    "SkeletalMesh": (),
    "Material": ("MaterialInterface",),
    "MaterialInstanceConstant": ("MaterialInstance", "MaterialInterface"),
    "SoundWave": ("SoundBase",),
    "SoundCue": ("SoundBase",),
    "AnimSequence": ("AnimSequenceBase", "AnimationAsset"),
    "AnimMontage": ("AnimSequenceBase", "AnimationAsset"),
    "NiagaraSystem": (),
    "ParticleSystem": (),
    "PaperSprite": (),
    "PaperFlipbook": (),
    "DataTable": (),
    "Blueprint": (),
    "World": (),
}
"""Each lists all of its bases that are named here."""
_KNOWN_CLASSES = frozenset(_BASES_OF_ASSETS).union(*_BASES_OF_ASSETS.values())
EDITOR_PROPERTIES = frozenset(
    {"ActorLabel", "FolderPath", "DisplayLabel", "BlueprintCreatedComponents", "UCSModifiedProperties", "BodyInstance"}
)
"""Every actor, widget or component has these from the engine."""


@lru_cache(maxsize=4096)
def is_engine_class(path: str) -> bool:
    return bool(_ENGINE_PATH.match(path) or _MACHINERY.fullmatch(path)) and not _BARE_BASES.fullmatch(path)


def passes_values_on(owner: str, function: str) -> bool:
    """Whether an engine function works on any value, as `==` and *Add* do."""
    return bool(_PASSES_VALUES_ON.fullmatch(owner)) or function.startswith("MakeLiteral")


def is_never_a(class_name: str, wanted: str) -> bool:
    """Whether an asset of one class is known to be none of another, as a `PaperSprite` is no `Texture2D`."""
    bases = _BASES_OF_ASSETS.get(class_name)
    return bases is not None and wanted in _KNOWN_CLASSES and wanted not in (class_name, *bases)


def is_art(class_name: str) -> bool:
    """Whether an asset of this class holds only the engine's objects, if any."""
    return bool(_ART.fullmatch(class_name))
