// Parameters that several tools share, so that each has one wording and one range.
import * as z from "zod";

export const project = z.string().describe("Name, key or absolute path");

export const group = z.string().describe("Group path");

export const selector = {
  project: project.optional(),
  group: group.optional(),
  scope: z.enum(["all"]).optional().describe("Every project"),
};

export const relativePath = z.string().describe("Path in the project");

export const pathPrefix = z.string().optional().describe("Only this folder");

export const glob = z.string().optional().describe("Such as *.ts");

export const hidden = z.boolean().default(false).describe("Add dot-files");

export const cursor = z.string().optional().describe("A next_cursor");

export const MAX_LIMIT = 500;

export const limit = z.int().min(1).max(MAX_LIMIT).describe("Most rows");

export const maxTokens = z.int().min(1).describe("Token budget");

export const ignored = z.boolean().default(false).describe("Add ignored files");

export const tests = z.boolean().default(true).describe("Include tests");

export const revision = z.string().optional().describe("As of this commit");
