// The pinned clients, installed from npm on first use, and what points each of them at the mock.
import fs from 'node:fs';
import path from 'node:path';
import { parse } from 'jsonc-parser';
import { installPeer } from '../../../benchmark/support/peers.mjs';

function binOf(folder, name) {
  const { bin } = JSON.parse(fs.readFileSync(path.join(folder, 'package.json'), 'utf8'));
  return [process.execPath, path.join(folder, bin[name])];
}

const claudeCode = {
  command() {
    // The executable is in a package for this platform, beside the one that was asked for.
    const scope = path.dirname(installPeer('@anthropic-ai/claude-code', '2.1.358'));
    const executable = fs
      .readdirSync(scope)
      .map((name) => path.join(scope, name, process.platform === 'win32' ? 'claude.exe' : 'claude'))
      .find((file) => fs.existsSync(file));
    if (!executable) throw new Error(`No Claude Code executable under ${scope}. Delete that folder and try again.`);
    return [executable];
  },
  env: (_home, url) => ({
    ANTHROPIC_BASE_URL: url,
    ANTHROPIC_API_KEY: 'sk-ant-dummy',
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
    DISABLE_TELEMETRY: '1',
    DISABLE_ERROR_REPORTING: '1',
    DISABLE_AUTOUPDATER: '1',
    // On a busy machine its first request would otherwise go out before a server is up.
    CLAUDE_CODE_MCP_STARTUP_WAIT_MS: '30000',
  }),
};

const codex = {
  command(url) {
    const settings = [
      'model_provider="mock"',
      `model_providers.mock={name="mock",base_url="${url}/v1",env_key="DUMMY_KEY",wire_api="responses"}`,
      'check_for_update_on_startup=false',
      'analytics.enabled=false',
    ];
    return [...binOf(installPeer('@openai/codex', '0.177.3'), 'codex'), ...settings.flatMap((pair) => ['-c', pair])];
  },
  env(home) {
    fs.mkdirSync(path.join(home, '.codex'), { recursive: true });
    return { DUMMY_KEY: 'dummy' };
  },
};

const gemini = {
  command: () => binOf(installPeer('@google/gemini-cli', '0.72.0'), 'gemini'),
  env(home, url) {
    const file = path.join(home, '.gemini', 'settings.json');
    const settings = {
      security: { auth: { selectedType: 'gemini-api-key' } },
      privacy: { usageStatisticsEnabled: false },
      telemetry: { enabled: false },
      general: { enableAutoUpdate: false },
      ...(fs.existsSync(file) ? parse(fs.readFileSync(file, 'utf8')) : {}),
    };
    fs.mkdirSync(path.dirname(file), { recursive: true });
    fs.writeFileSync(file, JSON.stringify(settings, null, 2));
    return { GEMINI_API_KEY: 'dummy', GOOGLE_GEMINI_BASE_URL: url, GEMINI_CLI_TRUST_WORKSPACE: 'true' };
  },
};

const copilot = {
  command: () => binOf(installPeer('@github/copilot', '1.0.102'), 'copilot'),
  env: (_home, url) => ({
    COPILOT_OFFLINE: 'true',
    COPILOT_PROVIDER_BASE_URL: `${url}/v1`,
    COPILOT_PROVIDER_API_KEY: 'dummy',
    COPILOT_MODEL: 'gpt-4.1',
    COPILOT_ALLOW_ALL: 'true',
  }),
};

const opencode = {
  command() {
    // Without its install script, the executable stays in a package for this platform.
    const modules = path.dirname(installPeer('opencode-ai', '1.19.5'));
    return [path.join(modules, `opencode-${process.platform}-${process.arch}`, 'bin', 'opencode')];
  },
  env(_home, url) {
    const options = { baseURL: `${url}/v1`, apiKey: 'dummy' };
    const mock = {
      npm: '@ai-sdk/openai-compatible',
      options,
      models: { m: { limit: { context: 200_000, output: 8000 } }, 'gpt-5.4': {} },
    };
    return {
      OPENCODE_CONFIG_CONTENT: JSON.stringify({ model: 'mock/m', provider: { mock } }),
      OPENCODE_DISABLE_MODELS_FETCH: '1',
      OPENCODE_DISABLE_AUTOUPDATE: '1',
      npm_config_offline: 'true',
    };
  },
};

export const CLIENTS = { 'claude-code': claudeCode, codex, gemini, 'copilot-cli': copilot, opencode };
