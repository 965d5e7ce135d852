/** Something that follows from at most one earlier thing. */
export interface GraphNode {
  id: string;
  follows: string | null;
  mark: string;
}

export interface GraphRow<Node> {
  node: Node;
  drawing: string;
}

/** Beyond this, lines are harder to follow than names. */
const MOST_LANES = 12;

const undrawn = <Node extends GraphNode>(nodes: readonly Node[]) => nodes.map((node) => ({ node, drawing: node.mark }));

function drawRow(lanes: readonly (string | undefined)[], from: number, to: number, mark: string): string {
  const [left, right] = [Math.min(from, to), Math.max(from, to)];
  const cells = lanes.map((held, lane) => {
    const gap = lane >= left && lane < right ? '─' : ' ';
    if (lane === to) return mark + gap;
    if (lane === from) return (to > from ? '├' : '┤') + gap;
    return (held === undefined ? gap : '│') + gap;
  });
  return cells.join('').trimEnd();
}

/** A node holds its lane until its last follower takes it over. Earlier followers step aside into a free one. */
function drawTree<Node extends GraphNode>(nodes: readonly Node[]): GraphRow<Node>[] {
  const lastFollower = new Map(nodes.map(({ id, follows }) => [follows, id]));
  const lanes: (string | undefined)[] = [];
  const rows: GraphRow<Node>[] = [];
  for (const node of nodes) {
    const from = node.follows === null ? 0 : lanes.indexOf(node.follows);
    const free = lanes.includes(undefined) ? lanes.indexOf(undefined) : lanes.length;
    const to = lastFollower.get(node.follows) === node.id ? from : free;
    if (to >= MOST_LANES) return undrawn(nodes);
    lanes[to] = lastFollower.has(node.id) ? node.id : undefined;
    rows.push({ node, drawing: drawRow(lanes, from, to, node.mark) });
  }
  return rows;
}

/** One drawing for each tree, oldest first. A list with gaps, or in another order, is left as a list. */
export function drawGraph<Node extends GraphNode>(nodes: readonly Node[]): GraphRow<Node>[][] {
  const treeOf = new Map<string, Node[]>();
  for (const node of nodes) {
    const tree = node.follows === null ? [] : treeOf.get(node.follows);
    if (!tree) return [undrawn(nodes)];
    tree.push(node);
    treeOf.set(node.id, tree);
  }
  return [...new Set(treeOf.values())].map(drawTree);
}
