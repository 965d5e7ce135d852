import { randomUUID } from 'node:crypto';

/** An agent's job, and a person who approves it. Like a restored agent, it has a new key and signature each time. */
export async function publish(project, { branch, last, origin }, reached = () => {}) {
  const upload = () =>
    project.upload(branch, `${origin}/${branch}.srt?signature=SECRET-${randomUUID()}`, { key: randomUUID() });
  reached();
  await project.branch(branch).cut({ ranges: ['0..0.5'] }, { key: randomUUID(), expectLast: last });
  reached();
  const asked = await upload();
  reached();
  if (asked.effect.status !== 'pending') return asked;
  await project.approve(asked.id);
  return upload();
}
