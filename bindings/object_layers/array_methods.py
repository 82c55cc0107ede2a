"""The methods that arrays and expressions have, in terms of neither language."""

from dataclasses import dataclass, replace

from .headers import HeaderError
from .model import Api, Kind, Member, Operation, Parameter

OWNER = "ArrayOperand"
# The first operand is the array itself.
OTHER_OPERANDS = {"1": [], "2": ["other"], "3": ["second", "third"]}
# Each reduction has these three methods, in this order.
REDUCTION_FORMS = [
    "It is made over some axes, or with none given, over all.",
    "It is made along one axis, which may stay with an extent of 1.",
    "It is made over some axes, with options.",
]


@dataclass
class ElementFunction:
    member: Member
    others: list[str]

    @property
    def text(self) -> str:
        return self.member.text + (" This is the first operand." if "first" in self.member.text else "")


def element_functions(api: Api) -> list[ElementFunction]:
    found = api.enumerations["culvert_function"]
    if bare := [it.constant for it in found.values if it.type not in OTHER_OPERANDS]:
        raise HeaderError(found.where, f"{bare[0]} needs its number of operands in brackets")
    return [ElementFunction(it, OTHER_OPERANDS[it.type]) for it in found.values]


def reductions(api: Api) -> list[Member]:
    return api.enumerations["culvert_reduction"].values


def operations(api: Api) -> list[Operation]:
    """Those with the tag `instance`, whose first parameter becomes the array itself."""
    found = [it for listed in api.operations.values() for it in listed if it.instance is not None]
    for it in found:
        if it.parameters[0].kind != Kind.ARRAY or not it.outputs:
            raise HeaderError(it.where, f"{it.c_name} must take an array first and make one, to be a method of arrays")
        if unknown := set(it.instance or {}) - {parameter.name for parameter in it.parameters}:
            raise HeaderError(it.where, f"{it.c_name} has no parameter {min(unknown)}")
    return [
        replace(it, parameters=[replace(it.parameters[0], name="this"), *it.parameters[1:]], text=about_itself(it))
        for it in found
    ]


def about_itself(operation: Operation) -> str:
    return operation.text.replace(f"`{operation.parameters[0].name}`", "this array")


def given(operation: Operation) -> list[Parameter]:
    return operation.arguments[1:]


def default_of(operation: Operation, parameter: Parameter) -> str | None:
    """The text of a default that both languages spell alike."""
    return (operation.instance or {}).get(parameter.name)
