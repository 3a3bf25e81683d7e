import type { ToolResultPart } from 'ai';
import { Refusal } from '../../core/refusal.ts';
import type { AgentTool } from '../types.ts';

export interface ToolCall {
  id: string;
  name: string;
  /** Undefined when the arguments could not be read. */
  input: unknown;
}

async function outputOf({ name, input }: ToolCall, tools: AgentTool[]): Promise<ToolResultPart['output']> {
  const refuse = (value: string) => ({ type: 'error-text', value }) as const;
  const tool = tools.find((candidate) => candidate.name === name);
  if (!tool) return refuse(`There is no tool named ${name}. Use one of: ${tools.map(({ name }) => name).join(', ')}.`);
  if (input === undefined) return refuse('The arguments are not valid JSON, so nothing was done. Send the call again.');
  try {
    return { type: 'text', value: JSON.stringify(await tool.call(input)) };
  } catch (error) {
    if (error instanceof Refusal) return refuse(error.message);
    throw error;
  }
}

/** One at a time and in order, since a call may depend on what the one before it changed. */
export async function runCalls(calls: ToolCall[], tools: AgentTool[], signal: AbortSignal): Promise<ToolResultPart[]> {
  const results: ToolResultPart[] = [];
  for (const call of calls) {
    signal.throwIfAborted();
    results.push({
      type: 'tool-result',
      toolCallId: call.id,
      toolName: call.name,
      output: await outputOf(call, tools),
    });
  }
  return results;
}
