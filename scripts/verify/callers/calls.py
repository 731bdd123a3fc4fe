# Prints the functions and calls under the current directory, as pyright resolves them. See label.ts.
# Usage: python calls.py <pyright-langserver>    Run it with the interpreter that has the project's dependencies.
import ast
import json
import os
import subprocess
import sys
from pathlib import Path
from urllib.parse import unquote, urlparse

root = Path.cwd()
path_variable = os.path.dirname(sys.executable) + os.pathsep + os.environ["PATH"]
server = subprocess.Popen(
    [sys.argv[1], "--stdio"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, env={**os.environ, "PATH": path_variable}
)


def send(**message):
    body = json.dumps({"jsonrpc": "2.0", **message}).encode()
    server.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
    server.stdin.flush()


def ask(method, params):
    send(id=1, method=method, params=params)
    while True:
        length = int(server.stdout.readline().split(b":")[1])
        server.stdout.readline()
        message = json.loads(server.stdout.read(length))
        if "method" not in message:
            return message.get("result")
        if "id" in message:
            send(id=message["id"], result=None)


def nodes_of(path):
    try:
        return list(ast.walk(ast.parse(path.read_bytes())))
    except SyntaxError:
        return []


files = {path: nodes_of(path) for path in sorted(root.rglob("*.py"))}
names = set()
for path, nodes in files.items():
    for node in nodes:
        if isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef)):
            names.add(node.name)
            print("def", node.name, path.relative_to(root), node.lineno, sep="\t")
        elif isinstance(node, ast.alias) and node.asname:
            names.add(node.asname)

folders = [{"uri": root.as_uri(), "name": root.name}]
ask("initialize", {"processId": os.getpid(), "rootUri": root.as_uri(), "workspaceFolders": folders, "capabilities": {}})
send(method="initialized", params={})
send(method="workspace/didChangeConfiguration", params={"settings": {}})
for path, nodes in files.items():
    document = {"uri": path.as_uri(), "languageId": "python", "version": 1, "text": path.read_text(errors="replace")}
    send(method="textDocument/didOpen", params={"textDocument": document})
    for callee in (node.func for node in nodes if isinstance(node, ast.Call)):
        name = getattr(callee, "attr", None) or getattr(callee, "id", None)
        if name not in names:
            continue
        before = path.read_bytes().split(b"\n")[callee.end_lineno - 1][: callee.end_col_offset].decode(errors="replace")
        position = {"line": callee.end_lineno - 1, "character": len(before.encode("utf-16-le")) // 2 - 1}
        for found in ask("textDocument/definition", {"textDocument": {"uri": path.as_uri()}, "position": position}) or []:
            home = os.path.relpath(unquote(urlparse(found["uri"]).path), root)
            print("call", name, path.relative_to(root), callee.end_lineno, home, found["range"]["start"]["line"] + 1, sep="\t")
    send(method="textDocument/didClose", params={"textDocument": {"uri": path.as_uri()}})
server.kill()
