// The types of .NET by which overloads most often differ.
import { names } from "../../shared/resolve/library.ts";
import { LibraryTypes } from "../../shared/resolve/library-types.ts";

/** The keyword for each type that has one. */
export const KEYWORDS: ReadonlyMap<string, string> = new Map(
  `String:string Boolean:bool Char:char Byte:byte SByte:sbyte Int16:short UInt16:ushort Int32:int UInt32:uint Int64:long
  UInt64:ulong Single:float Double:double Decimal:decimal Object:object`
    .split(/\s+/)
    .map((pair) => pair.split(":") as [string, string]),
);

const STRUCTS =
  "ReadOnlySpan Span ReadOnlyMemory Memory DateTime DateTimeOffset DateOnly TimeOnly TimeSpan Guid CancellationToken KeyValuePair BigInteger";

export const VALUE_TYPES = names(
  `bool char byte sbyte short ushort int uint long ulong float double decimal nint nuint tuple ${STRUCTS}`,
);

const HIERARCHY = {
  IEnumerable: "ICollection IReadOnlyCollection IOrderedEnumerable IQueryable IGrouping ILookup",
  ICollection: "IList ISet IDictionary LinkedList",
  IReadOnlyCollection: "IReadOnlyList IReadOnlySet IReadOnlyDictionary Queue Stack LinkedList",
  IList: "array List Collection ReadOnlyCollection ImmutableArray ImmutableList",
  IReadOnlyList: "array List Collection ReadOnlyCollection ImmutableArray ImmutableList",
  ISet: "HashSet SortedSet",
  IReadOnlySet: "HashSet SortedSet",
  IDictionary: "Dictionary SortedDictionary ConcurrentDictionary",
  IReadOnlyDictionary: "Dictionary SortedDictionary ConcurrentDictionary",
  ValueType: STRUCTS,
  // These convert implicitly.
  short: "sbyte byte",
  ushort: "byte char",
  int: "short ushort",
  uint: "ushort",
  long: "int uint",
  ulong: "uint",
  float: "long ulong",
  double: "float",
  decimal: "long ulong",
  BigInteger: "long ulong",
  ReadOnlySpan: "Span",
  ReadOnlyMemory: "Memory",
  DateTimeOffset: "DateTime",
  MemberInfo: "Type PropertyInfo FieldInfo MethodBase EventInfo",
  Type: "TypeInfo",
  MethodBase: "MethodInfo ConstructorInfo",
  Delegate: "Action Func Predicate Comparison EventHandler",
  ParameterInfo: "",
  Enum: "StringComparison DayOfWeek DateTimeKind TypeCode BindingFlags NumberStyles HttpStatusCode ConsoleColor",
  Assembly: "",
  IFormatProvider: "CultureInfo NumberFormatInfo DateTimeFormatInfo",
  IDisposable: "Stream TextReader TextWriter",
  Stream: "MemoryStream FileStream BufferedStream",
  TextReader: "StringReader StreamReader",
  TextWriter: "StringWriter StreamWriter",
  Exception: `ArgumentException InvalidOperationException NotSupportedException NotImplementedException IOException
    FormatException AggregateException OperationCanceledException TimeoutException`,
  ArgumentException: "ArgumentNullException ArgumentOutOfRangeException",
  StringBuilder: "",
  Regex: "",
  Uri: "",
  Encoding: "",
  Task: "",
  ValueTask: "",
};

const parts = (type: string, list: string): string => list.replace(/\w+/g, `$&:${type}`);
const ADDING = "Add AddYears AddMonths AddDays AddHours AddMinutes AddSeconds AddMilliseconds AddTicks Parse";
const DATE_PARTS = `${parts("int", "Year Month Day Hour Minute Second Millisecond DayOfYear")} Ticks:long`;

const CONVERSIONS = [...KEYWORDS].map(([name, keyword]) => `To${name}:${keyword}`).join(" ");

const MEMBERS = {
  string: `${parts("string", "Empty TrimStart TrimEnd PadLeft PadRight ToLowerInvariant ToUpperInvariant Remove Insert")}
    Split:array<string> ToCharArray:array<char> IsNullOrEmpty:bool IsNullOrWhiteSpace:bool AsSpan:ReadOnlySpan<char>
    AsMemory:ReadOnlyMemory<char> ${parts("int", "LastIndexOf IndexOfAny Compare CompareOrdinal")}`,
  char: `${parts("char", "ToLower ToUpper ToLowerInvariant ToUpperInvariant MinValue MaxValue")}
    ${parts("bool", "IsDigit IsLetter IsLetterOrDigit IsWhiteSpace IsUpper IsLower")} ConvertFromUtf32:string ConvertToUtf32:int`,
  StringBuilder: parts("StringBuilder", "Append AppendLine AppendFormat Insert Remove Replace Clear"),
  TextReader: "ReadLine:string ReadToEnd:string Read:int Peek:int",
  BinaryReader: `${CONVERSIONS.replace(/\bTo/g, "Read")} ReadBytes:array<byte> ReadChars:array<char> BaseStream:Stream`,
  MemoryStream: "ToArray:array<byte> GetBuffer:array<byte>",
  Math: parts("double", "Sqrt Pow Exp Log Log2 Log10 Sin Cos Tan Atan Atan2 PI E"),
  Random: "Next:int NextInt64:long NextDouble:double",
  Stopwatch: "StartNew:Stopwatch Elapsed:TimeSpan ElapsedMilliseconds:long ElapsedTicks:long",
  FileInfo: `${parts("string", "Name FullName Extension DirectoryName")} Length:long Directory:DirectoryInfo OpenRead:FileStream`,
  DirectoryInfo: "Name:string FullName:string Parent:DirectoryInfo GetFiles:array<FileInfo>",
  Directory: "Exists:bool GetCurrentDirectory:string GetFiles:array<string> GetDirectories:array<string>",
  Stream: "Length:long Position:long Read:int ReadByte:int",
  Uri: parts("string", "OriginalString AbsoluteUri AbsolutePath Host Scheme Query"),
  Regex: "Match:Match Replace:string Escape:string IsMatch:bool Split:array<string>",
  Match: "Value:string Index:int Length:int Groups:IList<Match>",
  Nullable: "HasValue:bool GetUnderlyingType:Type",
  DateTime: `${parts("DateTime", `Now UtcNow Today Date MinValue MaxValue ToUniversalTime ToLocalTime ${ADDING}`)}
    ${DATE_PARTS} TimeOfDay:TimeSpan`,
  DateTimeOffset: `${parts("DateTimeOffset", `Now UtcNow MinValue MaxValue ToUniversalTime ToOffset ${ADDING}`)}
    ${DATE_PARTS} ${parts("DateTime", "Date DateTime UtcDateTime LocalDateTime")} Offset:TimeSpan`,
  DateOnly: `${parts("DateOnly", `FromDateTime ${ADDING}`)} ${DATE_PARTS} ToDateTime:DateTime`,
  TimeOnly: `${parts("TimeOnly", `FromDateTime ${ADDING}`)} ${DATE_PARTS}`,
  TimeSpan: `${parts("TimeSpan", "Zero MinValue MaxValue FromDays FromHours FromMinutes FromSeconds FromMilliseconds FromTicks Add")}
    ${parts("int", "Days Hours Minutes Seconds Milliseconds")} Ticks:long
    ${parts("double", "TotalDays TotalHours TotalMinutes TotalSeconds TotalMilliseconds")}`,
  Guid: parts("Guid", "NewGuid Empty Parse"),
  Task: parts("Task", "CompletedTask Delay"),
  ValueTask: "CompletedTask:ValueTask",
  CancellationToken: "None:CancellationToken",
  CancellationTokenSource: "Token:CancellationToken",
  CultureInfo: `${parts("CultureInfo", "InvariantCulture CurrentCulture CurrentUICulture GetCultureInfo Parent")} Name:string`,
  Convert: `${CONVERSIONS} ToDateTime:DateTime
    ChangeType:object ToBase64String:string FromBase64String:array<byte>`,
  MemberInfo: "Name:string DeclaringType:Type",
  Type: `FullName:string BaseType:Type MakeGenericType:Type GetGenericTypeDefinition:Type GetTypeInfo:TypeInfo
    Assembly:Assembly GetProperty:PropertyInfo GetField:FieldInfo GetMethod:MethodInfo GetInterfaces:array<Type>
    GetProperties:array<PropertyInfo> GetFields:array<FieldInfo> GetMethods:array<MethodInfo> GetGenericArguments:array<Type>
    GetElementType:Type MakeArrayType:Type GenericTypeArguments:array<Type> Namespace:string AssemblyQualifiedName:string
    GetConstructor:ConstructorInfo GetConstructors:array<ConstructorInfo> GetMembers:array<MemberInfo>`,
  PropertyInfo: `PropertyType:Type GetValue:object ${parts("MethodInfo", "GetMethod SetMethod GetGetMethod GetSetMethod")}`,
  FieldInfo: "FieldType:Type GetValue:object",
  MethodBase: "GetParameters:array<ParameterInfo> Invoke:object",
  MethodInfo: "ReturnType:Type MakeGenericMethod:MethodInfo",
  ParameterInfo: "ParameterType:Type Member:MemberInfo Name:string Position:int DefaultValue:object",
  Assembly: "GetTypes:array<Type> GetExportedTypes:array<Type> GetExecutingAssembly:Assembly FullName:string",
  BitConverter: `GetBytes:array<byte> ${CONVERSIONS}`,
  decimal: "GetBits:array<int>",
  DictionaryEntry: "Key:object Value:object",
  MemberExpression: "Member:MemberInfo",
  Exception: "Message:string InnerException:Exception",
  Environment: "NewLine:string",
  Console: "Out:TextWriter Error:TextWriter In:TextReader",
  File: `ReadAllText:string ReadAllBytes:array<byte> ReadAllLines:array<string> Exists:bool OpenText:StreamReader
    CreateText:StreamWriter ${parts("FileStream", "Open OpenRead OpenWrite Create")}`,
  Path: parts(
    "string",
    "Combine GetFileName GetDirectoryName GetFullPath GetExtension GetTempPath GetTempFileName ChangeExtension GetFileNameWithoutExtension",
  ),
  Encoding: "UTF8:Encoding ASCII:Encoding GetBytes:array<byte> GetString:string",
};

export const DOTNET_TYPES = new LibraryTypes(HIERARCHY, MEMBERS);
