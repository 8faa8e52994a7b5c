"""The type of the named operations, and a way to send one for many ids at once."""

from collections.abc import Awaitable, Mapping, Sequence
from typing import TYPE_CHECKING, Generic, Protocol, TypeVar

Result_co = TypeVar("Result_co", covariant=True)
Found = TypeVar("Found")

if TYPE_CHECKING:
    from typing_extensions import ReadOnly, TypedDict

    class _OfOneNode(TypedDict, Generic[Found]):
        node: ReadOnly[Found]

    class _OfOnePage(TypedDict, Generic[Found]):
        page: ReadOnly[Found]


class Operation(str, Generic[Result_co]):
    """The text of an operation in operations/, with its fragments. It is valid in this release's schema."""

    def for_each(
        self: "Operation[_OfOneNode[Found] | _OfOnePage[Found]]", ids: Sequence[str]
    ) -> tuple["Operation[Mapping[str, Found]]", dict[str, str]]:
        """Repeats the one field at the root for each `$id`, under the aliases id0, id1 and so on.

        Returns the variables that hold the ids too: the text depends only on how many there are.
        """
        head, _, rest = self.partition(" {\n")
        field, _, fragments = rest.partition("\n}")
        field = field.strip().removeprefix("page:")
        names = [f"id{index}" for index in range(len(ids))]
        head = head.replace("$id: ID!", " ".join(f"${name}: ID!" for name in names))
        fields = "".join(f"\n{name}:{field.replace('$id', f'${name}')}" for name in names)
        return Operation(f"{head} {{{fields}\n}}{fragments}"), dict(zip(names, ids, strict=True))


class UsersOperation(Operation[Result_co]):
    """A text that a user wrote. If the service refuses it, that says nothing about the service's release."""


class Send(Protocol):
    """Runs an operation and gives its data. It raises for an error, and for a mutation's `userErrors`."""

    def __call__(self, query: Operation[Found], /, **variables: object) -> Awaitable[Found]: ...
