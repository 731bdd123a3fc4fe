<?php
// Prints the calls in an Xdebug trace (trace_format=1) of a library's own tests, for label.ts.
// Usage, in the checkout: php calls.php <autoloader> < trace
require $argv[1];
$root = getcwd() . '/';
$seen = [];
while (($record = fgets(STDIN)) !== false) {
    $fields = explode("\t", rtrim($record));
    if (count($fields) < 10 || $fields[6] !== '1' || !str_starts_with($fields[8], $root) || !is_file($fields[8])) continue;
    $seen["$fields[5]\t$fields[8]\t$fields[9]"] = true;
}
foreach (array_keys($seen) as $key) {
    [$called, $file, $line] = explode("\t", $key);
    try {
        $method = new ReflectionMethod(str_replace('->', '::', $called));
    } catch (Throwable) {
        continue;
    }
    if (!str_starts_with((string) $method->getFileName(), $root)) continue;
    $place = substr($method->getFileName(), strlen($root)) . "\t" . $method->getStartLine();
    echo "def\t$method->name\t$place\n";
    if (str_contains(file($file)[$line - 1], "$method->name(")) {
        echo "call\t$method->name\t", substr($file, strlen($root)), "\t$line\t$place\n";
    }
}
