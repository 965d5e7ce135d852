import { CutlogError } from '#core';

async function peer<Module>(name: string, packages: string, loading: Promise<Module>): Promise<Module> {
  return loading.catch((error: NodeJS.ErrnoException) => {
    if (!error.code?.endsWith('MODULE_NOT_FOUND')) throw error;
    const command = `npm install ${packages}`;
    throw new CutlogError('UNSUPPORTED', `The farm needs the package ${name}, which is not installed`, {
      hint: `Install it with \`${command}\``,
      retry: 'escalate',
      details: { command },
    });
  });
}

export const loadBullmq = (): Promise<typeof import('bullmq')> => peer('bullmq', 'bullmq ioredis', import('bullmq'));
export const loadIoredis = () => peer('ioredis', 'bullmq ioredis', import('ioredis'));
export const loadS3 = () => peer('@aws-sdk/client-s3', '@aws-sdk/client-s3', import('@aws-sdk/client-s3'));
