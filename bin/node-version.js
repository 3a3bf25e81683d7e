// The command, the launcher and the build import this on Node versions older than the product needs.
export const nodeIsTooOld = Number.parseInt(process.versions.node, 10) < 24;

export function refuseOldNode() {
  if (!nodeIsTooOld) return;
  console.error(
    `Setherion needs Node 24, and this is Node ${process.versions.node}: install it from https://nodejs.org.`,
  );
  process.exit(1);
}
