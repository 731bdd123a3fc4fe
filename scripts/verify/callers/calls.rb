# Prints the calls that a library's own tests make, for label.ts.
# Usage, in the checkout: ruby -Ilib -Itest calls.rb <test files> 3>&1 >/dev/null
root = "#{Dir.pwd}/"
records = {}
trace = TracePoint.new(:call) do |call|
  site = caller_locations(2, 1).first
  next unless call.path.start_with?(root) && site&.absolute_path&.start_with?(root)

  records[[call.method_id, site.absolute_path, site.lineno, call.path, call.lineno]] = true
end
at_exit do
  trace.disable
  out = IO.new(3)
  lines = Hash.new { |known, path| known[path] = File.readlines(path) }
  records.each_key do |name, file, line, path, first|
    next unless name != :initialize && name.match?(/\A\w/) && lines[path][first - 1].match?(/\bdef [\w.]*#{Regexp.escape(name)}/)

    out.puts ["def", name, path.delete_prefix(root), first].join("\t")
    is_written = lines[file][line - 1].match?(/(?<![\w:@])(?:#{Regexp.escape(name)}|super)(?![\w?!])/)
    out.puts ["call", name, file.delete_prefix(root), line, path.delete_prefix(root), first].join("\t") if is_written
  end
  out.flush
end
ARGV.shift(ARGV.size).each { |file| require File.expand_path(file) }
trace.enable
