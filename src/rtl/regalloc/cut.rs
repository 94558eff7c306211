//! Minimum cuts, by Dinic's algorithm. Both where to keep a value in a register and where to store it are such cuts.

pub type Node = u32;

pub const SOURCE: Node = 0;
pub const SINK: Node = 1;

/// A flow graph of control flow settles in a few phases. After this many, the best cut is given up for a valid one.
const MOST_PHASES: u32 = 100;
const NONE: u32 = u32::MAX;

/// An arc and its reverse are neighbours, so each is the other's index with the low bit flipped.
#[derive(Clone, Copy)]
struct Arc {
    to: Node,
    next: u32,
    room: f32,
}

#[derive(Default)]
pub struct Network {
    first_arcs: Vec<u32>,
    arcs: Vec<Arc>,
    /// Distances from the source along arcs that have room.
    distances: Vec<u32>,
    queue: Vec<Node>,
    /// For each node, the first arc by which flow may still come in this phase.
    untried: Vec<u32>,
    /// The nodes of all the networks so far.
    pub work: usize,
}

impl Network {
    /// Leaves just the source, the sink and `nodes` more nodes.
    pub fn reset(&mut self, nodes: usize) {
        self.first_arcs.clear();
        self.first_arcs.resize(nodes + 2, NONE);
        self.arcs.clear();
        self.work += nodes + 2;
    }

    pub fn add_node(&mut self) -> Node {
        self.first_arcs.push(NONE);
        self.work += 1;
        self.first_arcs.len() as Node - 1
    }

    /// It costs `forward` to have only `from` on the source's side, and `backward` to have only `to` there.
    pub fn connect(&mut self, from: Node, to: Node, forward: f32, backward: f32) {
        for (from, to, room) in [(from, to, forward), (to, from, backward)] {
            let next = std::mem::replace(&mut self.first_arcs[from as usize], self.arcs.len() as u32);
            self.arcs.push(Arc { to, next, room });
        }
    }

    /// For each node, whether it is on the source's side. Among equal cuts, that side is the smallest.
    pub fn cut(&mut self) -> Vec<bool> {
        for phase in 0.. {
            self.search(if phase < MOST_PHASES { 0.0 } else { f32::MAX });
            if self.distances[SINK as usize] == NONE {
                break;
            }
            self.saturate();
        }
        self.distances.iter().map(|&distance| distance != NONE).collect()
    }

    /// Breadth first from the source, along the arcs that have over `least_room`. No path goes on past the sink.
    fn search(&mut self, least_room: f32) {
        self.distances.clear();
        self.distances.resize(self.first_arcs.len(), NONE);
        self.distances[SOURCE as usize] = 0;
        self.queue.clear();
        self.queue.push(SOURCE);
        let mut done = 0;
        while let Some(&node) = self.queue.get(done) {
            done += 1;
            let mut index = if node == SINK { NONE } else { self.first_arcs[node as usize] };
            while let Some(&Arc { to, next, room }) = self.arcs.get(index as usize) {
                if room > least_room && self.distances[to as usize] == NONE {
                    self.distances[to as usize] = self.distances[node as usize] + 1;
                    self.queue.push(to);
                }
                index = next;
            }
        }
    }

    /// Fills paths that, followed back from the sink, only ever come nearer to the source. Those through every neighbour
    /// of the sink count, however long. It has many more neighbours than the source, so one phase does the work of many.
    fn saturate(&mut self) {
        self.untried.clone_from(&self.first_arcs);
        let (mut path, mut node) = (Vec::<usize>::new(), SINK);
        loop {
            let back = self.untried[node as usize] as usize;
            if node == SOURCE {
                let flow = path.iter().map(|&arc| self.arcs[arc].room).fold(f32::MAX, f32::min);
                for &arc in &path {
                    self.arcs[arc].room -= flow;
                    self.arcs[arc ^ 1].room += flow;
                }
                let full = path.iter().position(|&arc| self.arcs[arc].room <= 0.0);
                path.truncate(full.expect("every path has an arc of finite cost"));
            } else if let Some(&Arc { to, next, .. }) = self.arcs.get(back) {
                let limit = if node == SINK { NONE } else { self.distances[node as usize] };
                if self.distances[to as usize] < limit && to != SINK && self.arcs[back ^ 1].room > 0.0 {
                    path.push(back ^ 1);
                } else {
                    self.untried[node as usize] = next;
                }
            } else if path.pop().is_some() {
                self.distances[node as usize] = NONE;
            } else {
                return;
            }
            node = path.last().map_or(SINK, |&arc| self.arcs[arc ^ 1].to);
        }
    }
}
