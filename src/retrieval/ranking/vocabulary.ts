// English, and the shorthand of programmers at large. Nothing here belongs to one codebase.

const wordSet = (words: string): ReadonlySet<string> => new Set(words.trim().split(/\s+/));

/** They shape a sentence and say nothing of its subject. */
export const STOP_WORDS = wordSet(`
  a about also an and any are as at be been being between but by can could did do does doesn doing don done during each
  for from had has have how i if in inside instead into is isn it its just like may me might more must my no not now of on
  only onto or other our out over per s should so some such t than that the their them then there these they this those
  through to too under up upon us using very via vs was we were what when where whether which while who whose why will
  with within without would you your
`);

/** What is asked about code, or done to it, whatever the code is. They count, but for little. */
export const WEAK_WORDS = wordSet(`
  add added adds allow allows avoid better bug change changed changes code correct correctly defined ensure explain feat
  find fix fixed fixes happen happens implement implementation implemented improve improved logic make makes new properly
  refactor remove removed show support update updated use used uses work works
`);

/** Each group spells one word in several ways. */
const SPELLINGS = `
  address addr, administrator admin, allocate alloc, application app, argument arg, asynchronous async, attribute attr,
  authentication auth authn, authorization auth authz, boolean bool, buffer buf, calculate calc, callback cb,
  certificate cert, channel chan, character char, column col, command cmd, configuration cfg conf, connection conn,
  constant const, context ctx, count cnt, current cur curr, database db, declaration decl, definition def, delete del,
  dependency dep, destination dest dst, development dev, dictionary dict, difference diff, directory dir folder,
  document doc, element elem, environment env, error err, evaluate eval, exception exc, execute exec, expression expr,
  extension ext, format fmt, function fn func, generate gen, identifier id ident, image img, index idx,
  information info, initialize init, integer int, iterator iter, language lang, length len, library lib, manager mgr,
  maximum max, memory mem, message msg, minimum min, navigation nav, number num, object obj, operation op, option opt,
  package pkg, parameter param, password passwd pwd, pointer ptr, position pos, previous prev, process proc,
  production prod, property prop, receive recv, reference ref, repository repo, request req, response res resp,
  sequence seq, server srv, service svc, socket sock, source src, specification spec, statement stmt,
  statistics stats, string str, synchronize sync, temporary temp tmp, transaction tx txn, utility util, value val,
  variable var, vector vec, window win
`
  .split(",")
  .map((group) => [...wordSet(group)]);

/** The other ways in which code spells a word. `keyOf` makes the forms of a word equal. */
export function spellingsBy<Key>(keyOf: (word: string) => Key): Map<Key, Key[]> {
  const spellings = new Map<Key, Key[]>();
  for (const keys of SPELLINGS.map((group) => group.map(keyOf))) {
    for (const key of keys) spellings.getOrInsert(key, []).push(...keys.filter((other) => other !== key));
  }
  return spellings;
}
