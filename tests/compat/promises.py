"""What a release offers, written as nested tables of facts, and the comparison of two such records."""

import inspect
from collections import defaultdict

from typer.main import get_command

import daemons
from daemons.cli.main import app

REQUIRED = "(required)"
"""Lists what a caller must give. It is the one list that may shrink and must not grow."""
_TYPES = {bool: "boolean", int: "integer", float: "number", str: "string", list: "array", dict: "object"}


def broken(then, now, path=""):
    """Yields each promise of `then` that `now` does not keep. A bare name in a list is kept by any type."""
    if isinstance(then, dict) and isinstance(now, dict):
        for key, promised in then.items():
            if key == REQUIRED:
                yield from (f"{path}: now requires {one}" for one in now.get(key, []) if one not in promised)
            elif key in now:
                yield from broken(promised, now[key], f"{path} > {key}" if path else key)
            else:
                yield f"{path}: lost {key}"
    elif isinstance(then, list) and isinstance(now, list):
        kept = {*now, *(str(fact).rpartition("=")[0] for fact in now)}
        yield from (f"{path}: lost {fact}" for fact in then if fact not in kept)
    elif then != now:
        yield f"{path}: was {then!r}, is {now!r}"


def fields(*documents):
    """For each place in some JSON, its `name=type` facts. A field that was only ever null has no type."""
    seen = defaultdict(lambda: defaultdict(set))

    def visit(place, name, value):
        seen[place or "."][name] |= set() if value is None else {_TYPES[type(value)]}
        if isinstance(value, list):
            for item in value:
                visit(place, f"{name}[]", item)
        elif isinstance(value, dict):
            for key, item in value.items():
                visit(f"{place}.{name}" if name else place, key, item)

    for document in documents:
        visit("", "", document)
    for types in (types for names in seen.values() for types in names.values() if "number" in types):
        types.discard("integer")
    return _as_facts(seen)


def schema_fields(schema, root, *, is_input):
    """The same for a JSON Schema, whose references point into `root`. An input also promises to take null."""
    seen, required = defaultdict(lambda: defaultdict(set)), defaultdict(list)

    def visit(place, name, node, followed):
        types, inside = seen[place or "."][name], f"{place}.{name}" if name else place
        if (ref := node.get("$ref")) and ref not in followed:
            target = root
            for step in ref.split("/")[1:]:
                target = target[step]
            visit(place, name, target, {*followed, ref})
        for choice in (*node.get("anyOf", ()), *node.get("oneOf", ()), *node.get("allOf", ())):
            visit(place, name, choice, followed)
        if "type" in node and (is_input or node["type"] != "null"):
            types.add(node["type"])
        types.update(f"<{value}>" for value in node.get("enum", ()))
        for key, suffix in (("items", "[]"), ("additionalProperties", "{}")):
            if isinstance(node.get(key), dict):
                visit(place, name + suffix, node[key], followed)
        for key, child in node.get("properties", {}).items():
            visit(inside, key, child, followed)
        required[inside or "."] += node.get("required", [])

    visit("", "", schema, set())
    facts = _as_facts(seen)
    if is_input:
        return {place: {"takes": facts[place], REQUIRED: sorted(required[place])} for place in facts}
    return facts


def _as_facts(seen):
    facts = {
        place: [
            f"{name}={type_}" if type_ else name
            for name in sorted(filter(None, names))
            for type_ in sorted(names[name]) or [""]
        ]
        for place, names in sorted(seen.items())
    }
    return {place: listed for place, listed in facts.items() if listed}


def routes(document):
    """From an OpenAPI document. The names of its components are left out, as no request depends on them."""

    def content(holder, is_input):
        schema = holder.get("content", {}).get("application/json", {}).get("schema", {})
        return schema_fields(schema, document, is_input=is_input)

    def operation(spec):
        parameters = {f"{one['in']}.{one['name']}": one for one in spec.get("parameters", ())}
        together = {"properties": {name: one["schema"] for name, one in parameters.items()}}
        body = spec.get("requestBody", {})
        return {
            "parameters": schema_fields(together, document, is_input=True).get(".", {}).get("takes", []),
            "defaults": [
                f"{name}={one['schema']['default']}"
                for name, one in parameters.items()
                if "default" in one["schema"]
            ],
            REQUIRED: [name for name, one in (parameters | {"body": body}).items() if one.get("required")],
            "body": content(body, True),
            "responses": {status: content(answer, False) for status, answer in spec["responses"].items()},
        }

    return {
        f"{method.upper()} {path}": operation(spec)
        for path, methods in document["paths"].items()
        for method, spec in methods.items()
    }


def commands(command=None, name="daemons"):
    command = command or get_command(app)
    arguments = [one for one in command.params if one.param_type_name == "argument"]
    given = {f"argument {number}": one for number, one in enumerate(arguments, 1)}
    for option in (one for one in command.params if one not in arguments):
        given |= dict.fromkeys((*option.opts, *option.secondary_opts), option)
    found = {name: {key: _parameter(one) for key, one in given.items()}}
    found[name][REQUIRED] = [key for key, one in given.items() if one.required]
    for word, subcommand in getattr(command, "commands", {}).items():
        found |= commands(subcommand, f"{name} {word}")
    return found


def _parameter(parameter):
    described = parameter.type_descriptor
    if getattr(parameter, "is_flag", False):
        facts = ["flag"]
    elif described.is_list:
        # An argument that may now repeat still takes one text.
        facts = ["repeats", *["str"] * (described.annotation == list[str])]
    else:
        facts = [f"<{choice}>" for choice in described.choices or ()] or [described.annotation.__name__]
    return facts if parameter.required else [*facts, f"default={parameter.default!r}"]


def public_names():
    return {name: _public(getattr(daemons, name)) for name in daemons.__all__}


def _public(thing):
    if isinstance(thing, type) and issubclass(thing, Exception):
        return {"is": [base.__name__ for base in thing.__mro__[1:-2]]}
    parameters = list(inspect.signature(thing).parameters.values())
    return {
        "positions": [
            f"{number}={one.name}"
            for number, one in enumerate(parameters, 1)
            if one.kind is not one.KEYWORD_ONLY
        ],
        "keywords": [one.name for one in parameters if one.kind is not one.POSITIONAL_ONLY],
        "defaults": [f"{one.name}={one.default!r}" for one in parameters if one.default is not one.empty],
        REQUIRED: [one.name for one in parameters if one.default is one.empty],
    }


def _keep_scene(scene):
    _keep_scene.last = scene
    return ()


def settings(file):
    """The keys of `daemons.toml`, from the settings that a plug-in is handed for any `file`."""
    daemons.try_on(daemons.Daemon("spy", "1", "Looks.", (daemons.Rule("spy", _keep_scene),)), file)
    schema = _keep_scene.last.settings.model_json_schema()
    return schema_fields(schema, schema, is_input=True)
