"""Turns a program into source files."""

import re
from collections.abc import Iterable, Mapping

from . import support
from .syntax import (
    HEADER, MAIN_FILE, Block, Body, Call, Definitions, Form, Function, Program,
    Resource, Scope, Statement, identifiers)

_OBJECT_FORMS = (Form.METHOD, Form.VIRTUAL, Form.DESTRUCTOR)


def _indent(lines: Iterable[str]) -> list[str]:
    return [line if line.startswith("#") else "  " + line for line in lines]


def _with_status(lines: list[str]) -> list[str]:
    needed = "status" in identifiers(lines)
    return ["cudaError_t status;", *lines] if needed else lines


class Renderer:
    """Leaves out every variable, parameter and function that is not used."""

    def __init__(self, functions: Mapping[str, Function]) -> None:
        self._functions = functions
        # The bodies of the functions called so far.
        self.bodies: dict[str, list[str]] = {}
        self.global_definitions: list[str] = []
        self.definitions: list[Definitions] = []

    def parameters(self, function: Function) -> list[Resource]:
        if function.name not in self.bodies:
            self.bodies[function.name] = self.body(function.body)
        named = identifiers(self.bodies[function.name])
        return [resource for resource in function.visible
                if resource.parameter and resource.name in named]

    def body(self, body: Body) -> list[str]:
        lines: list[str] = []
        for node in body:
            if isinstance(node, Statement):
                lines += node.lines
                if node.definitions and node.definitions.lines:
                    self.definitions.append(node.definitions)
            elif isinstance(node, Block):
                lines += self._block(node)
            elif isinstance(node, Scope):
                lines += self._scope(node)
            else:
                lines += self._call(node)
        return lines

    def signature(self, function: Function) -> str:
        parameters = self._declarations(function)
        if function.form is Form.RECURSIVE:
            parameters.append("int depth")
        return f"void {function.name}({', '.join(parameters)})"

    def definition(self, function: Function) -> list[str]:
        name, form = function.name, function.form
        names = [parameter.name for parameter in self.parameters(function)]
        body = _with_status(self.bodies[name])
        if form is Form.RECURSIVE:
            body = [*body, "if (depth > 0)",
                    f"  {name}({', '.join([*names, 'depth - 1'])});"]
        if form in _OBJECT_FORMS:
            lines = self._class(function, names, body)
        else:
            prefix = {Form.EXPORTED: "", Form.INLINE: "inline ",
                      Form.TEMPLATE: "template <int Variant> "}
            lines = [prefix.get(form, "static ") + self.signature(function)
                     + " {", *_indent(body), "}"]
        if function.renames_parameters and names:
            pattern = re.compile(rf"(?<![\w\\%\"])({'|'.join(names)})\b")
            lines = [pattern.sub(r"\1Arg", line) for line in lines]
        return lines

    def _declarations(self, function: Function) -> list[str]:
        return [parameter.parameter.format(parameter.name)
                for parameter in self.parameters(function)]

    def _class(self, function: Function, names: list[str],
               body: list[str]) -> list[str]:
        name = function.name.capitalize()
        declarations = self._declarations(function)
        members = [f"{declaration};" for declaration in declarations]
        virtual = function.form is Form.VIRTUAL
        if virtual and names:
            initializers = ", ".join(f"{field}({field})" for field in names)
            members.append(
                f"{name}({', '.join(declarations)}) : {initializers} {{}}")
        method = {Form.METHOD: "void run() {",
                  Form.VIRTUAL: "void run() override {",
                  Form.DESTRUCTOR: f"~{name}() {{"}[function.form]
        return [f"struct {name}{' : Task' if virtual else ''} {{",
                *_indent([*members, method, *_indent(body), "}"]), "};"]

    def _call(self, call: Call) -> list[str]:
        callee, name = self._functions[call.function], call.function
        substitutes = {old.name: new.name for old, new in call.substitutes}
        arguments = [substitutes.get(parameter.name, parameter.name)
                     for parameter in self.parameters(callee)]
        if callee.form is Form.RECURSIVE:
            arguments.append("2")
        listed = ", ".join(arguments)
        instance = f"  {name.capitalize()} object{{{listed}}};"
        return {
            Form.TEMPLATE: [f"{name}<{call.instantiation}>({listed});"],
            Form.POINTER: ["{", f"  auto *callee = &{name};",
                           f"  callee({listed});", "}"],
            Form.METHOD: ["{", instance, "  object.run();", "}"],
            Form.VIRTUAL: ["{", instance, "  Task &task = object;",
                           "  task.run();", "}"],
            Form.DESTRUCTOR: ["{", instance, "}"],
        }.get(callee.form, [f"{name}({listed});"])

    def _block(self, block: Block) -> list[str]:
        body = self.body(block.body)
        if not block.indents:
            return [*block.opening, *body, *block.closing]
        if (block.omits_braces and len(body) == 1 and not block.separator
                and block.closing == ("}",)):
            *declarations, header = block.opening
            return [*declarations, header.removesuffix(" {"), *_indent(body)]
        return [*block.opening, *_indent(body), *block.separator,
                *_indent(self.body(block.otherwise)), *block.closing]

    def _scope(self, scope: Scope) -> list[str]:
        lines = self.body(scope.body)
        named = identifiers(lines)
        in_callees = identifiers(
            line for body in self.bodies.values() for line in body)
        for resource in reversed(scope.resources):
            is_global = bool(resource.global_definition)
            if not (resource.is_guard or resource.name in named
                    or (is_global and resource.name in in_callees)):
                continue
            lines = [*resource.setup, *lines, *resource.cleanup]
            named |= identifiers(resource.setup + resource.cleanup)
            if is_global:
                self.global_definitions.append(resource.global_definition)
        return ["{", *_indent(lines), "}"] if scope.braced else lines


def render(program: Program) -> dict[str, str]:
    layout = program.layout
    renderer = Renderer({f.name: f for f in program.functions})
    main = _with_status(renderer.body((program.main,)))
    called = [f for f in program.functions if f.name in renderer.bodies]
    shared_file = HEADER if layout.has_header else MAIN_FILE

    files: dict[str, list[str]] = {unit: [] for unit in layout.units}
    linkage = "inline" if len(layout.units) > 1 else "static"
    files[shared_file] = ["", *(
        f"{linkage} {line}" for line in renderer.global_definitions)]
    if layout.has_header:
        files[HEADER] += [f"{renderer.signature(function)};"
                          for function in called
                          if function.form is Form.EXPORTED]
    for definitions in renderer.definitions:
        files[definitions.file] += ["", *definitions.lines]
    for function in called:
        files[function.file] += ["", *renderer.definition(function)]
    files[MAIN_FILE] += ["", "int main(int, char **argv) {",
                         *_indent([*main, "return 0;"]), "}"]

    code = [line for lines in files.values() for line in lines]
    preamble = support.preamble(code)
    files[shared_file][:0] = preamble
    if layout.has_header:
        files[HEADER].insert(0, "#pragma once")
        for unit in layout.units:
            files[unit].insert(0, f'#include "{HEADER}"')
    texts = {name: layout.line_ending.join([*lines, ""])
             for name, lines in files.items()}
    return texts | support.further_files(preamble)
