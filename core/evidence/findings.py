"""The findings table. A row's figures are read at its first use, since one line needs few rows."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Generic, NamedTuple, TypeVar

from core.evidence.names import ClinicalTest, Condition
from core.evidence.rows import Finding

Key = TypeVar("Key", ClinicalTest, Condition)


class Unread(NamedTuple):
    """A row whose condition and test have been checked."""

    id: str
    condition: Condition
    test: ClinicalTest
    read: Callable[[], Finding]


class Findings(Mapping[str, Finding]):
    def __init__(self, rows: Mapping[str, Finding | Unread]) -> None:
        self.rows = dict(rows)

    def __getitem__(self, key: str) -> Finding:
        if isinstance(row := self.rows[key], Unread):
            row = self.rows[key] = row.read()
        return row

    def __contains__(self, key: object) -> bool:
        return key in self.rows

    def __iter__(self) -> Iterator[str]:
        return iter(self.rows)

    def __len__(self) -> int:
        return len(self.rows)


class Grouped(Mapping[Key, list[Finding]], Generic[Key]):
    def __init__(
        self,
        findings: Findings,
        key_of: Callable[[Finding | Unread], Key],
        ordered: Callable[[Iterable[Finding]], list[Finding]] = list,
    ) -> None:
        self._findings, self._ordered = findings, ordered
        self._ids: dict[Key, list[str]] = {}
        for row in findings.rows.values():
            self._ids.setdefault(key_of(row), []).append(row.id)
        self._read: dict[Key, list[Finding]] = {}

    def __getitem__(self, key: Key) -> list[Finding]:
        if key not in self._read:
            self._read[key] = self._ordered(map(self._findings.__getitem__, self._ids[key]))
        return self._read[key]

    def count(self, key: Key) -> int:
        return len(self._ids.get(key, ()))

    def __contains__(self, key: object) -> bool:
        return key in self._ids

    def __iter__(self) -> Iterator[Key]:
        return iter(self._ids)

    def __len__(self) -> int:
        return len(self._ids)
