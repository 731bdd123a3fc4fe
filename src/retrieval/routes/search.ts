import type { Job } from "../../base/job.ts";
import type { ListedFileSet } from "../../files/snapshot.ts";
import type { StackFrame } from "../../languages/shared/stack-frames.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import { type Corpus, openCorpus } from "../corpus.ts";
import { parseQuestion, type Question } from "../ranking/question.ts";
import { type Ranking, rank } from "../ranking/rank.ts";
import type { Signal } from "../ranking/signals.ts";
import { framesIn } from "../stack/frames.ts";
import { Texts } from "../texts.ts";

/** One query over one scope: what its routes share, each made when first needed. */
export class Search {
  readonly question: Question;
  readonly texts: Texts;
  /** Of a pasted stack trace, innermost first. */
  readonly frames: StackFrame[];
  private opened: Promise<Corpus> | undefined;
  private ranked: Promise<Ranking> | undefined;

  constructor(
    readonly job: Job,
    readonly workspace: Workspace,
    readonly sets: readonly ListedFileSet[],
    readonly query: string,
    /** Signals to leave out, to measure what each is worth. */
    private readonly without: readonly Signal[] = [],
  ) {
    this.question = parseQuestion(query);
    this.frames = framesIn(query);
    this.texts = new Texts(job, workspace);
  }

  corpus(): Promise<Corpus> {
    this.opened ??= openCorpus(this.job, this.workspace, this.sets, this.question);
    return this.opened;
  }

  ranking(): Promise<Ranking> {
    const { job, question, without } = this;
    this.ranked ??= this.corpus().then(({ documents, frequencies }) =>
      rank(job, documents, question, { frequencies, without }),
    );
    return this.ranked;
  }
}
