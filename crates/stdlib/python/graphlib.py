"""Putting the nodes of a graph in dependency order."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = ["CycleError", "TopologicalSorter"]


class CycleError(ValueError):
    """The graph has a cycle, which is the second argument."""


class TopologicalSorter:
    """Hands out each node once all of its predecessors are done."""

    __class_getitem__: Any = classmethod(type(list[int]))

    def __init__(self, graph: Any = None) -> None:
        self._successors: dict[Any, list[Any]] = {}
        self._blockers: dict[Any, int] = {}
        # The nodes that were handed out, and whether each is done.
        self._is_done: dict[Any, bool] = {}
        self._ready: list[Any] | None = None
        self._in_progress = 0
        for node, predecessors in () if graph is None else graph.items():
            self.add(node, *predecessors)

    def add(self, node: Any, *predecessors: Any) -> None:
        """Adds a node, and nodes that must come before it."""
        if self._ready is not None:
            raise ValueError("Nodes cannot be added after a call to prepare()")
        for member in node, *predecessors:
            self._successors.setdefault(member, [])
        self._blockers[node] = self._blockers.get(node, 0) + len(predecessors)
        for predecessor in predecessors:
            self._successors[predecessor].append(node)

    def prepare(self) -> None:
        """Closes the graph and checks it for cycles."""
        if self._is_done:
            raise ValueError("cannot prepare() after starting sort")
        self._ready = [node for node in self._successors if not self._blockers.get(node)]
        cleared: set[Any] = set()
        # The path that is being walked, with the successors that each step has left.
        path: dict[Any, Any] = {self: iter(self._successors)}
        while path:
            for node in path[next(reversed(path))]:
                if node in path:
                    steps = list(path)
                    raise CycleError("nodes are in a cycle", [*steps[steps.index(node) :], node])
                if node not in cleared:
                    path[node] = iter(self._successors[node])
                    break
            else:
                cleared.add(path.popitem()[0])

    def _prepared(self) -> list[Any]:
        if self._ready is None:
            raise ValueError("prepare() must be called first")
        return self._ready

    def get_ready(self) -> Any:
        """The nodes that have become ready since the last call."""
        nodes, self._ready = tuple(self._prepared()), []
        self._is_done |= dict.fromkeys(nodes, False)
        self._in_progress += len(nodes)
        return nodes

    def is_active(self) -> bool:
        """Whether any node is ready, or handed out and not yet done."""
        return bool(self._prepared() or self._in_progress)

    def __bool__(self) -> bool:
        return self.is_active()

    def done(self, *nodes: Any) -> None:
        """Marks nodes as dealt with, which may make others ready."""
        ready = self._prepared()
        for node in nodes:
            if node not in self._successors:
                raise ValueError(f"node {node!r} was not added using add()")
            if node not in self._is_done:
                raise ValueError(f"node {node!r} was not passed out (still not ready)")
            if self._is_done[node]:
                raise ValueError(f"node {node!r} was already marked done")
            self._is_done[node] = True
            self._in_progress -= 1
            for successor in self._successors[node]:
                self._blockers[successor] -= 1
                if not self._blockers[successor]:
                    ready.append(successor)

    def static_order(self) -> Any:
        """Yields all the nodes, each after its predecessors."""
        self.prepare()
        while nodes := self.get_ready():
            yield from nodes
            self.done(*nodes)
