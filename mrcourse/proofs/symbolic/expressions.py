"""Work out an expression's symbolic value, in the order in which Python would."""

import ast
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from dataclasses import replace

from mrcourse.proofs.symbolic import operators, syntax
from mrcourse.proofs.symbolic.builtin_calls import LAZY, call_builtin
from mrcourse.proofs.symbolic.loading import last_ones
from mrcourse.proofs.symbolic.operators import Risks
from mrcourse.proofs.symbolic.scope import Scope, bind_arguments
from mrcourse.proofs.symbolic.terms import Term, negated, sort_of
from mrcourse.proofs.symbolic.values import (
    TEXT,
    Builtin,
    Function,
    Module,
    NamedTupleClass,
    Number,
    Sequence,
    Unreadable,
    Unsupported,
    Value,
    as_data,
    choose,
    constant,
    is_true,
    require_printable,
)

MOST_WORK = 50_000  # expressions and statements, for one interpreter
_LOOPING = {"enumerate", "min", "max", "sorted", "tuple", "list", "sum", "all", "any"}


class Evaluator(ABC):
    def __init__(self) -> None:
        self.risks, self._work = Risks(), 0

    @abstractmethod
    def run_function(
        self, function: Function, args: list[Value], keywords: dict[str, Value]
    ) -> Value: ...

    def spend(self) -> None:
        self._work += 1
        if self._work > MOST_WORK:
            raise Unsupported("The code has too many branches or calls to follow.")

    def at(self, code: ast.AST) -> Risks:
        self.risks.code = code
        return self.risks

    def value(self, node: ast.expr, scope: Scope) -> Value:
        self.spend()
        match node:
            case ast.Constant(value=value):
                return constant(value)
            case ast.Name(id=name):
                if isinstance(named := scope.get(name), Unreadable):
                    raise Unsupported(named.reason)
                return named
            case ast.Tuple(elts=parts) | ast.List(elts=parts):
                kind = list if isinstance(node, ast.List) else tuple
                return Sequence(tuple(self._spread(parts, scope)), kind)
            case ast.BinOp(left=left, op=sign, right=right):
                a, b = self.value(left, scope), self.value(right, scope)
                return operators.calculate(self.at(node), type(sign), a, b)
            case ast.UnaryOp(op=ast.Not(), operand=operand):
                return Number(negated(self.condition(operand, scope)))
            case ast.UnaryOp(op=ast.USub() | ast.UAdd() as sign, operand=operand):
                a = self.value(operand, scope)
                opposite = operators.minus(self.at(node), a)
                is_minus = isinstance(sign, ast.USub)
                return opposite if is_minus else operators.minus(self.risks, opposite)
            case ast.BoolOp():
                return self._and_or(node, node.values, lambda part: self.value(part, scope))
            case ast.Compare(left=left):
                return self._comparison(node, 0, self.value(left, scope), scope)
            case ast.IfExp(test=test, body=yes, orelse=no):
                sides = (lambda: self.value(yes, scope)), (lambda: self.value(no, scope))
                return self.branch(self.condition(test, scope), *sides)
            case ast.Subscript():
                return self._subscript(node, scope)
            case ast.Attribute():
                return self._attribute(node, scope)
            case ast.Call():
                return self._call(node, scope)
            case ast.ListComp():
                return Sequence(tuple(self._comprehension(node, scope)), list)
            case ast.JoinedStr(values=parts):
                for part in parts:
                    inner = part.value if isinstance(part, ast.FormattedValue) else part
                    require_printable(self.value(inner, scope))
                return TEXT
            case ast.Lambda():
                return self.inner_function(node, scope)
        raise Unsupported(f"`{ast.unparse(node)}` is not supported here. {syntax.UNDERSTOOD}")

    def condition(self, node: ast.expr, scope: Scope) -> Term:
        """Work out only a truth, so the parts of an `and` or `or` may be of different shapes."""
        if isinstance(node, ast.BoolOp):
            parts = node.values
            return is_true(self._and_or(node, parts, lambda p: Number(self.condition(p, scope))))
        return is_true(self.value(node, scope))

    def branch(self, condition: Term, yes: Callable[[], Value], no: Callable[[], Value]) -> Value:
        if isinstance(condition, bool):
            return yes() if condition else no()
        with self.risks.only_if(condition):
            first = yes()
        with self.risks.only_if(negated(condition)):
            return choose(condition, first, no())

    def to_loop_over(self, node: ast.expr, scope: Scope) -> Value:
        """Work out what is read once and at once. Only here is a generator or a `zip` allowed."""
        if isinstance(node, ast.GeneratorExp):
            return Sequence(tuple(self._comprehension(node, scope)))
        if isinstance(node, ast.Call):
            return self._call(node, scope, may_be_lazy=True)
        return self.value(node, scope)

    def items(self, node: ast.expr, scope: Scope) -> tuple[Value, ...]:
        values = self.to_loop_over(node, scope)
        return operators.sequence(self.at(node), values).items

    def assign(self, target: ast.expr, value: Value, scope: Scope) -> None:
        if isinstance(target, ast.Name):
            scope.bind(target.id, value)
            return
        parts: list[ast.expr] = getattr(target, "elts", [])
        items = list(operators.sequence(self.at(target), value).items)
        for at, part in enumerate(parts):
            if isinstance(part, ast.Starred) and (end := len(items) - len(parts) + at + 1) >= at:
                items[at:end] = [Sequence(tuple(items[at:end]), list)]
        if len(items) != len(parts):
            raise Unsupported(f"`{ast.unparse(target)}` cannot take {len(items)} values.")
        for part, item in zip(parts, items, strict=True):
            self.assign(part.value if isinstance(part, ast.Starred) else part, item, scope)

    def inner_function(self, tree: syntax.FunctionTree, scope: Scope) -> Function:
        defaults = [self.value(default, scope) for default in tree.args.defaults]
        for note in [*(arg.annotation for arg in tree.args.args), getattr(tree, "returns", None)]:
            if note:
                self.value(note, scope)  # Python works it out, and that could fail
        scope.captured.update(syntax.names_used(tree) - syntax.local_names(tree))
        return Function(tree, dict(scope.names), last_ones(syntax.parameters(tree), defaults))

    def call(self, function: Value, args: list[Value], keywords: dict[str, Value]) -> Value:
        match function:
            case Function():
                return self.run_function(function, args, keywords)
            case NamedTupleClass(fields, defaults):
                given = bind_arguments("NamedTuple", list(fields), defaults, args, keywords)
                return Sequence(tuple(given[name] for name in fields), fields=fields)
            case Builtin(name) if name not in LAZY:
                return self._builtin(name, args, keywords)
            case Builtin(name):
                raise Unsupported(f"The result of `{name}` can only be looped over, at once.")
        as_data(function)
        raise Unsupported("A number or a tuple is called as if it were a function.")

    def _builtin(self, name: str, args: list[Value], keywords: dict[str, Value]) -> Value:
        code = self.risks.code

        def key(item: Value) -> Value:
            result = self.call(keywords["key"], [item], {}) if "key" in keywords else item
            self.at(code)
            return result

        return call_builtin(self.risks, name, args, keywords, key)

    def _call(self, node: ast.Call, scope: Scope, may_be_lazy: bool = False) -> Value:
        keywords = {str(word.arg): self.value(word.value, scope) for word in node.keywords}
        if isinstance(node.func, ast.Attribute) and node.func.attr == "_replace" and not node.args:
            return self._replaced(node, self.value(node.func.value, scope), keywords)
        function = self.value(node.func, scope)
        name = function.name if isinstance(function, Builtin) else ""
        match name, node.args:
            case "float", [ast.Constant("inf" | "-inf" as text)] if not keywords:
                return constant(float(text))
        loops = name == "zip" or (name in _LOOPING and len(node.args) == 1)
        args = list(self._spread(node.args, scope, self.to_loop_over if loops else self.value))
        self.at(node)
        if may_be_lazy and name in LAZY:
            return self._builtin(name, args, keywords)
        return self.call(function, args, keywords)

    def _spread(
        self,
        parts: list[ast.expr],
        scope: Scope,
        read: Callable[[ast.expr, Scope], Value] | None = None,
    ) -> Iterator[Value]:
        for part in parts:
            if isinstance(part, ast.Starred):
                yield from self.items(part.value, scope)
            else:
                yield (read or self.value)(part, scope)

    def _comprehension(
        self, node: ast.ListComp | ast.GeneratorExp, scope: Scope
    ) -> Iterator[Value]:
        (loop,), inner = node.generators, Scope(dict(scope.names))
        for item in self.items(loop.iter, scope):
            self.assign(loop.target, item, inner)
            yield self.value(node.elt, inner)
        scope.captured.update(inner.captured)

    def _and_or(
        self, node: ast.BoolOp, parts: list[ast.expr], read: Callable[[ast.expr], Value]
    ) -> Value:
        first = read(parts[0])
        if len(parts) == 1:
            return first
        is_or = isinstance(node.op, ast.Or)
        decides = is_true(first) if is_or else negated(is_true(first))
        if isinstance(first, Number) and sort_of(first.term) is bool and first.is_none is False:
            first = Number(is_or)  # which is all that it can be, where it decides
        return self.branch(decides, lambda: first, lambda: self._and_or(node, parts[1:], read))

    def _comparison(self, node: ast.Compare, at: int, left: Value, scope: Scope) -> Value:
        right = self.value(node.comparators[at], scope)
        holds = operators.compare(self.at(node), type(node.ops[at]), left, right)
        if at + 1 == len(node.ops):
            return Number(holds)
        return self.branch(
            holds, lambda: self._comparison(node, at + 1, right, scope), lambda: Number(False)
        )

    def _subscript(self, node: ast.Subscript, scope: Scope) -> Value:
        def fixed(part: ast.expr) -> int:
            value = self.value(part, scope)
            return operators.whole_constant(self.at(node), value)

        value = self.value(node.value, scope)
        whole = operators.sequence(self.at(node), value)
        if isinstance(cut := node.slice, ast.Slice):
            bounds = [fixed(part) if part else None for part in (cut.lower, cut.upper, cut.step)]
            if bounds[2] != 0:
                return Sequence(whole.items[slice(*bounds)], whole.kind)
        elif -len(whole.items) <= (place := fixed(cut)) < len(whole.items):
            return whole.items[place]
        raise Unsupported(f"`{ast.unparse(node)}` asks for an item that is not there.")

    def _attribute(self, node: ast.Attribute, scope: Scope) -> Value:
        match self.value(node.value, scope):
            case Module(names) if node.attr in names:
                return names[node.attr]
            case Sequence(fields=fields) as whole if node.attr in fields:
                return operators.sequence(self.at(node), whole).items[fields.index(node.attr)]
            case Unreadable(reason):
                raise Unsupported(reason)
            case Number() | Module() | Builtin():
                raise Unsupported(f"`{ast.unparse(node)}` is not supported. {syntax.UNDERSTOOD}")
            case Sequence() if hasattr(list, node.attr) and node.attr not in ("count", "index"):
                raise Unsupported(f"`{ast.unparse(node)}` changes a list in place. Use a tuple.")
        raise Unsupported(
            f"`{ast.unparse(node)}` is not a field of a named tuple. Unpack a plain tuple, as in "
            "`a, b = partial`. Or have the start, the step and the merge all give a named one."
        )

    def _replaced(self, node: ast.Call, value: Value, changes: dict[str, Value]) -> Value:
        whole = operators.sequence(self.at(node), value)
        if not whole.fields or not changes.keys() <= set(whole.fields):
            raise Unsupported(f"`{ast.unparse(node)}` needs a named tuple with those fields.")
        items = map(changes.get, whole.fields, whole.items)
        return replace(whole, items=tuple(items), is_none=False)
