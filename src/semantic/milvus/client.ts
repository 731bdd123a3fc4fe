// The few calls of Milvus's gRPC service that are needed, for collections of an `id`, a `key` and a `vector`.
// The field numbers are those of milvus.proto, schema.proto and common.proto.
import { setTimeout as sleep } from "node:timers/promises";
import { LensError, reasonOf } from "../../base/errors.ts";
import type { Job } from "../../base/job.ts";
import { clip } from "../../base/text.ts";
import { GrpcChannel } from "./grpc.ts";
import { encode, type Message, Received } from "./protobuf.ts";

const DEFAULT_PORT = "19530";
const LOAD_POLL_MS = 200;
const TYPE = { varChar: 21, floatVector: 101 };
const LOAD_STATE = { loading: 2, loaded: 3 };
const BOOLEAN_EXPRESSION = 1;
/** Inner product, which for unit vectors is the cosine. */
const METRIC = "IP";

const REQUEST = { collection: 3 };
const STATUS = { errorCode: 1, reason: 2, code: 3 };
/** Replies that are more than a status have it as their first field. */
const REPLY = { status: 1, value: 2 };
const SCHEMA = { name: 1, fields: 4 };
const FIELD = { name: 2, isPrimary: 3, type: 5, params: 6 };
const COLUMN = { type: 1, name: 2, scalars: 3, vectors: 4 };
const SCALARS = { strings: 6 };
const VECTORS = { dimensions: 1, floats: 2 };
const ARRAY = { data: 1 };
const CREATE = { schema: 4 };
const INDEX = { field: 4, params: 5 };
const GET_LOAD_STATE = { collection: 2 };
const UPSERT = { columns: 5, rows: 7 };
const QUERY = { filter: 4, outputs: 5 };
const SEARCH = { filter: 5, placeholders: 6, filterType: 7, params: 9, queries: 12 };
const PLACEHOLDER = { tag: 1, type: 2, values: 3 };
const HITS = { scores: 4, ids: 5 };
const IDS = { strings: 2 };

export interface Row {
  id: string;
  key: string;
  vector: Float32Array;
}

/** Reads leave the consistency level at its default of 0, which is strong: they see every finished write. */
export class MilvusClient {
  readonly name: string;
  private readonly channel: GrpcChannel;

  constructor(
    address: string,
    private readonly token: string | undefined,
    idleMs: number,
  ) {
    const origin = originOf(address);
    this.name = `Milvus at ${origin}`;
    const metadata: Record<string, string> = token ? { authorization: Buffer.from(token).toString("base64") } : {};
    this.channel = new GrpcChannel(origin, metadata, idleMs);
  }

  /** Makes, indexes and loads a collection, from wherever an earlier or simultaneous attempt got to. */
  async prepare(job: Job, collection: string, dimensions: number): Promise<void> {
    if (!(await this.has(job, collection))) await this.create(job, collection, dimensions);
    else if ((await this.loadState(job, collection)) === LOAD_STATE.loaded) return;
    const index = {
      [REQUEST.collection]: collection,
      [INDEX.field]: "vector",
      [INDEX.params]: pairs({ index_type: "AUTOINDEX", metric_type: METRIC }),
    };
    // An index that is there already may be refused. Loading fails if there is none.
    await this.send(job, "CreateIndex", index);
    await this.order(job, "LoadCollection", { [REQUEST.collection]: collection });
    const giveUp = performance.now() + timeFor(job);
    while ((await this.loadState(job, collection)) === LOAD_STATE.loading) {
      if (performance.now() > giveUp) throw this.failure(`it is still loading ${collection}`);
      await sleep(LOAD_POLL_MS);
    }
  }

  async has(job: Job, collection: string): Promise<boolean> {
    return (await this.ask(job, "HasCollection", { [REQUEST.collection]: collection })).number(REPLY.value) === 1;
  }

  async upsert(job: Job, collection: string, rows: readonly Row[]): Promise<void> {
    const strings = (name: "id" | "key"): Message => ({
      [COLUMN.type]: TYPE.varChar,
      [COLUMN.name]: name,
      [COLUMN.scalars]: { [SCALARS.strings]: { [ARRAY.data]: rows.map((row) => row[name]) } },
    });
    const floats = new Float32Array(Bun.concatArrayBuffers(rows.map(({ vector }) => vector)));
    const vectors = {
      [COLUMN.type]: TYPE.floatVector,
      [COLUMN.name]: "vector",
      [COLUMN.vectors]: {
        [VECTORS.dimensions]: floats.length / rows.length,
        [VECTORS.floats]: { [ARRAY.data]: floats },
      },
    };
    await this.ask(job, "Upsert", {
      [REQUEST.collection]: collection,
      [UPSERT.columns]: [strings("id"), strings("key"), vectors],
      [UPSERT.rows]: rows.length,
    });
  }

  /** Those of the ids that are stored. */
  async stored(job: Job, collection: string, ids: readonly string[]): Promise<string[]> {
    const reply = await this.ask(job, "Query", {
      [REQUEST.collection]: collection,
      [QUERY.filter]: `id in ${JSON.stringify(ids)}`,
      [QUERY.outputs]: "id",
    });
    const column = reply.messages(REPLY.value).find((each) => each.strings(COLUMN.name)[0] === "id");
    return column?.message(COLUMN.scalars).message(SCALARS.strings).strings(ARRAY.data) ?? [];
  }

  async search(
    job: Job,
    collection: string,
    { to, keys, limit }: { to: Float32Array; keys: readonly string[]; limit: number },
  ): Promise<{ id: string; score: number }[]> {
    const vector = { [PLACEHOLDER.tag]: "$0", [PLACEHOLDER.type]: TYPE.floatVector, [PLACEHOLDER.values]: to };
    const reply = await this.ask(job, "Search", {
      [REQUEST.collection]: collection,
      [SEARCH.filter]: `key in ${JSON.stringify(keys)}`,
      [SEARCH.filterType]: BOOLEAN_EXPRESSION,
      [SEARCH.placeholders]: { [ARRAY.data]: vector },
      [SEARCH.params]: pairs({ anns_field: "vector", topk: limit, metric_type: METRIC, params: "{}" }),
      [SEARCH.queries]: 1,
    });
    const hits = reply.message(REPLY.value);
    const scores = hits.floats(HITS.scores);
    const ids = hits.message(HITS.ids).message(IDS.strings).strings(ARRAY.data);
    return ids.map((id, at) => ({ id, score: scores[at] ?? 0 }));
  }

  close(): void {
    this.channel.close();
  }

  private async loadState(job: Job, collection: string): Promise<number> {
    return (await this.ask(job, "GetLoadState", { [GET_LOAD_STATE.collection]: collection })).number(REPLY.value);
  }

  private async create(job: Job, collection: string, dimensions: number): Promise<void> {
    const text = { [FIELD.type]: TYPE.varChar, [FIELD.params]: pairs({ max_length: 128 }) };
    const fields = [
      { [FIELD.name]: "id", [FIELD.isPrimary]: 1, ...text },
      { [FIELD.name]: "key", ...text },
      { [FIELD.name]: "vector", [FIELD.type]: TYPE.floatVector, [FIELD.params]: pairs({ dim: dimensions }) },
    ];
    const status = await this.send(job, "CreateCollection", {
      [REQUEST.collection]: collection,
      [CREATE.schema]: { [SCHEMA.name]: collection, [SCHEMA.fields]: fields },
    });
    // Another process may have got there first.
    if (!(await this.has(job, collection))) this.check(status);
  }

  private async order(job: Job, method: string, request: Message): Promise<void> {
    this.check(await this.send(job, method, request));
  }

  private async ask(job: Job, method: string, request: Message): Promise<Received> {
    const reply = await this.send(job, method, request);
    this.check(reply.message(REPLY.status));
    return reply;
  }

  private async send(job: Job, method: string, request: Message): Promise<Received> {
    const signal = AbortSignal.any([job.signal, AbortSignal.timeout(timeFor(job))]);
    try {
      return new Received(
        await this.channel.call(`/milvus.proto.milvus.MilvusService/${method}`, encode(request), signal),
      );
    } catch (error) {
      throw this.failure(signal.aborted ? "no answer in time" : reasonOf(error));
    }
  }

  private check(status: Received): void {
    const code = status.number(STATUS.code) || status.number(STATUS.errorCode);
    if (code !== 0) throw this.failure(status.strings(STATUS.reason)[0] ?? `error ${code}`);
  }

  private failure(reason: string): LensError {
    const shown = this.token ? reason.replaceAll(this.token, "[REDACTED]") : reason;
    return new LensError(`${this.name} failed (${clip(shown, 160)})`);
  }
}

const timeFor = (job: Job): number => Math.ceil(Math.min(job.limits.service_ms, job.remainingMs));

const pairs = (entries: Record<string, string | number>): Message[] =>
  Object.entries(entries).map(([key, value]) => ({ 1: key, 2: String(value) }));

/** `host`, `host:port`, or an address with `http://` or `https://`. */
function originOf(address: string): string {
  const isBare = !address.includes("://");
  const url = URL.parse(isBare ? `http://${address}` : address);
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password || url.pathname !== "/")
    throw new LensError('"vector_store.address" in the config is not host:port, or that after http:// or https://');
  if (isBare && !/:\d+$/.test(address)) url.port = DEFAULT_PORT;
  return url.origin;
}
