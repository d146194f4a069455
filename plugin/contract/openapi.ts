import {
  OpenApiGeneratorV31,
  OpenAPIRegistry,
  type RouteConfig,
} from '@asteasolutions/zod-to-openapi';
import { z } from 'zod';
import { version } from '../../package.json';
import { ADMIN_ROUTES, type AdminRoute } from './admin-routes';
import { apiError, BRIDGE_ROUTES } from './bridge';
import { API_PREFIX, HEADER } from './signing';
import { refusalBody, WORKER_ROUTES } from './worker-routes';

const PARAMETERS = { id: z.int().min(1), sha256: z.string().regex(/^[0-9a-f]{64}$/) };

const json = (schema: z.ZodType): { content: { 'application/json': { schema: z.ZodType } } } => ({
  content: { 'application/json': { schema } },
});

function responses(answer: z.ZodType | string, refusal: z.ZodType): RouteConfig['responses'] {
  const content =
    typeof answer === 'string' ? { content: { [answer]: { schema: z.string() } } } : json(answer);
  return {
    200: { description: 'Done', ...content },
    default: { description: 'Refused', ...json(refusal) },
  };
}

export function openApiDocument(
  serviceUrl: string,
): ReturnType<OpenApiGeneratorV31['generateDocument']> {
  const registry = new OpenAPIRegistry();
  registry.registerComponent('securitySchemes', 'operator', { type: 'http', scheme: 'bearer' });
  for (const role of ['bridge', 'worker']) {
    const description = `An HMAC made with the ${role} key; see docs/worker.md.`;
    registry.registerComponent('securitySchemes', role, {
      type: 'apiKey',
      in: 'header',
      name: HEADER.signature,
      description,
    });
  }

  for (const [operationId, route] of Object.entries<AdminRoute>(ADMIN_ROUTES)) {
    const params = Object.entries(PARAMETERS).filter(([name]) => route.path.includes(`{${name}}`));
    const file = { body: { content: { 'application/octet-stream': { schema: z.string() } } } };
    const input =
      route.method === 'GET' || route.upload
        ? { query: route.input, ...(route.upload && file) }
        : route.input && { body: json(route.input) };
    registry.registerPath({
      operationId,
      tags: ['admin'],
      method: route.method === 'GET' ? 'get' : 'post',
      path: `/admin${route.path}`,
      summary: route.summary,
      description: `Needs the capability "${route.capability}".`,
      security: [{ operator: [] }, { bridge: [] }],
      request: { params: z.object(Object.fromEntries(params)), ...input },
      responses: responses(route.answer, apiError),
    });
  }

  const signed = (
    role: string,
    path: string,
    body: z.ZodType,
    answers: RouteConfig['responses'],
  ): void =>
    registry.registerPath({
      tags: [role],
      method: 'post',
      path,
      security: [{ [role]: [] }],
      request: { body: json(body) },
      responses: answers,
    });
  for (const [name, route] of Object.entries(BRIDGE_ROUTES)) {
    signed('bridge', `/bridge/${name}`, route.body, responses(route.answer, apiError));
  }
  for (const [name, route] of Object.entries(WORKER_ROUTES)) {
    signed('worker', `/${name}`, route.extended, responses(route.answer, refusalBody));
  }

  return new OpenApiGeneratorV31(registry.definitions).generateDocument({
    openapi: '3.1.0',
    info: {
      title: 'ct-scan',
      version,
      description: 'Worker routes are shown in their extended form.',
    },
    servers: [{ url: serviceUrl + API_PREFIX }],
  });
}
