import { names } from "../../shared/resolve/library.ts";

/** Much-used methods of objects, strings, collections, times and files, beside the words that every language uses. */
export const STANDARD = names(`
  inspect eql? equal? nil? is_a? kind_of? instance_of? respond_to? frozen? tap then to_str to_ary to_hash to_int to_f to_r
  to_proc to_io to_path to_time to_date to_datetime to_set to_json to_yaml to_enum
  include? member? key? has_key? value? any? all? none? one? fetch store dig merge merge! compact flatten uniq sum zip inject
  collect select detect grep drop unshift prepend index rindex sort_by group_by flat_map partition sample
  each_pair each_key each_value each_line each_byte each_char each_slice each_with_index values_at default
  bytesize bytes chars lines chomp chop gsub gsub! sub sub! scan tr upcase downcase capitalize start_with? end_with? match?
  encoding force_encoding valid_encoding? unpack pack succ source captures
  abs round floor ceil zero? positive? negative? between? coerce times
  year month day hour sec usec nsec wday yday zone utc utc? utc_offset localtime strftime iso8601
  puts print printf gets getc readlines rewind eof? closed? binmode sync pos stat mtime exist? unlink
  synchronize arity parameters superclass ancestors cause host port scheme query
`);

/** The methods of `Object` that a module may well define again. */
export const OF_EVERY_OBJECT =
  names(`to_s inspect hash eql? equal? nil? is_a? kind_of? instance_of? respond_to? frozen? freeze
  dup clone tap then display extend method methods to_enum enum_for to_json to_yaml`);
