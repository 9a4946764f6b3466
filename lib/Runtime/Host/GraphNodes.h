// The inside of graphs, shared by building, capturing and launching them.

#ifndef GPUPORT_RUNTIME_HOST_GRAPHNODES_H
#define GPUPORT_RUNTIME_HOST_GRAPHNODES_H

#include "Runtime/Host/Graphs.h"
#include "Runtime/Host/Queue.h"

namespace gpuport::rt::host {

struct Node;

/// In the order of creation, which need not be one that they can run in.
using Nodes = std::vector<Node>;

struct Node {
  NodeType Type = NodeType::Empty;
  Work Does;
  EventHandle Event = nullptr;
  Nodes Child;
  NodeHandle Handle = nullptr;
  /// Places in the graph's Nodes.
  std::vector<size_t> Dependencies;
};

Node nodeFor(const Work &What);

/// Gives \p Changed a new task of the type that it has.
Status replaceTask(Node &Changed, const Task &What);

/// Null unless the handle is live.
Nodes *findGraph(GraphHandle Graph);

/// \p Graph is live, and has all of \p Dependencies.
NodeHandle insertNode(GraphHandle Graph, NodeList Dependencies, Node New);

/// The nodes that nothing depends on.
std::vector<NodeHandle> leafNodes(GraphHandle Graph);

} // namespace gpuport::rt::host

#endif
