"""Whether the objects that a pointer held still fit it, once it points at another class."""

from collections.abc import Callable

from pytest_rowtether.unreal.cpp.declarations import CppType
from pytest_rowtether.unreal.loading.conversions import Loads

_ROOT = "UObject"
_POINTERS = ("TObjectPtr", "TWeakObjectPtr", "TSoftObjectPtr", "TSubclassOf", "TSoftClassPtr")
_ENGINE_BASES = {
    name: base
    for base, names in {
        _ROOT: "AActor UAnimationAsset UAnimInstance UCurveBase UCurveTable UDataAsset UDataTable UFXSystemAsset "
        "UGameplayAbility UGameplayEffect UMaterialInterface UPaperFlipbook UPaperSprite USoundBase "
        "UStreamableRenderAsset UUserWidget UWorld",
        "AActor": "APawn",
        "APawn": "ACharacter",
        "UAnimationAsset": "UAnimSequenceBase UBlendSpace",
        "UAnimSequenceBase": "UAnimMontage UAnimSequence",
        "UCurveBase": "UCurveFloat UCurveLinearColor UCurveVector",
        "UDataAsset": "UPrimaryDataAsset",
        "UDataTable": "UCompositeDataTable",
        "UFXSystemAsset": "UNiagaraSystem UParticleSystem",
        "UMaterialInterface": "UMaterial UMaterialInstance",
        "UMaterialInstance": "UMaterialInstanceConstant UMaterialInstanceDynamic",
        "USoundBase": "USoundCue USoundWave",
        "UStreamableRenderAsset": "USkeletalMesh UStaticMesh UTexture",
        "UTexture": "UTexture2D UTextureCube UTextureRenderTarget2D",
    }.items()
    for name in names.split()
}
"""The classes that rows most often point at. Bases that no row would name are skipped."""


def pointee(type: CppType) -> str:
    """The class that a field's values, or those in its array or map, point at. Empty if they are no pointers."""
    if type.is_pointer:
        return type.name if type.name != "UClass" else _ROOT
    if not type.arguments:
        return ""
    return type.arguments[0].name if type.name in _POINTERS else pointee(type.arguments[-1])


def fits_class(old: str, new: str, base_of: Callable[[str], str]) -> Loads:
    """Whether an object of the class `old` is a `new`. `base_of` gives the base of a class of the project."""

    def lineage(name: str) -> list[str]:
        found: list[str] = []
        while name and name not in found:
            found.append(name)
            name = _ENGINE_BASES.get(name) or base_of(name)
        return found

    olds, news = lineage(old), lineage(new)
    if new in (*olds, _ROOT):
        return Loads.YES
    return Loads.NO if olds[-1] == news[-1] == _ROOT and old not in news else Loads.MAYBE
