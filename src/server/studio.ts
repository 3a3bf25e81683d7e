import { Hono } from 'hono';
import type { NodeEnv } from '../core/http.ts';
import type { Settings } from '../core/settings.ts';
import type { Services } from '../operations/operation.ts';

export function createStudioRoutes(_services: Services, _settings: Settings): Hono<NodeEnv> {
  return new Hono<NodeEnv>();
}
