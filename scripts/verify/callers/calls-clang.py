# Prints what libclang resolves in a C or C++ checkout, for label.ts.
# Usage, in the checkout: python3 calls-clang.py <compiler flags> -- <sources>
# Errors go to stderr: after a missing header, the compiler may bind a call to the wrong overload.
import os
import sys

from clang.cindex import CursorKind, Index

FUNCTIONS = (CursorKind.FUNCTION_DECL, CursorKind.CXX_METHOD)
root = os.getcwd() + "/"
cut = sys.argv.index("--")
bodies, calls, texts, walked = {}, set(), {}, set()


def place(cursor):
    path = cursor.location.file and os.path.abspath(cursor.location.file.name)
    return (path[len(root) :], cursor.location.line) if path and path.startswith(root) else None


def is_written(name, path, line):
    if path not in texts:
        texts[path] = open(path, errors="replace").read().split("\n")
    return name in texts[path][line - 1]


for source in sys.argv[cut + 1 :]:
    unit = Index.create().parse(source, sys.argv[1:cut])
    errors = [each for each in unit.diagnostics if each.severity >= each.Error]
    if errors:
        print(f"{source}: {len(errors)} errors, first {errors[0]}", file=sys.stderr)
    for top in filter(place, unit.cursor.get_children()):
        # A header is in many units, and walking it is most of the time.
        key = (*place(top), top.location.offset, top.extent.end.offset, top.kind.value, top.spelling)
        if key in walked:
            continue
        walked.add(key)
        for cursor in top.walk_preorder():
            if cursor.kind in FUNCTIONS and cursor.is_definition() and place(cursor):
                bodies.setdefault(cursor.get_usr(), set()).add((cursor.spelling, *place(cursor)))
            elif cursor.kind == CursorKind.CALL_EXPR and cursor.referenced and cursor.referenced.kind in FUNCTIONS:
                name = next((part for part in cursor.walk_preorder() if part != cursor and part.spelling == cursor.spelling), cursor)
                if place(name):
                    calls.add((cursor.referenced.get_usr(), *place(name)))

# What a macro expands to is placed where the macro is used, and no reader would call that a call site.
for found in bodies.values():
    for body in found:
        if not body[0].startswith("operator") and is_written(*body):
            print("def", *body, sep="\t")
for usr, path, line in calls:
    found = bodies.get(usr, ())
    # Where each platform has a body, a file that has its own calls that one.
    for name, *body in [own for own in found if own[1] == path] or found:
        if is_written(name, path, line):
            print("call", name, path, line, *body, sep="\t")
