#include "Runtime/Core/Device.h"
#include "Runtime/Host/GraphNodes.h"
#include "Runtime/Host/Handles.h"

namespace gpuport::rt::host {
namespace {

struct NodePlace {
  GraphHandle Graph;
  size_t Index;
};

struct GraphTables {
  HandleTable<Nodes> Graphs;
  HandleTable<NodePlace> Places;
};

GraphTables &tables() { return currentDevice().part<GraphTables>(); }

Node *findNode(NodeHandle Which) {
  const NodePlace *Place = tables().Places.find(Which);
  return Place ? &(*findGraph(Place->Graph))[Place->Index] : nullptr;
}

bool hasNodes(GraphHandle Graph, NodeList List) {
  return findGraph(Graph) && (List.data() || List.empty()) &&
         std::ranges::all_of(List, [&](NodeHandle Which) {
           const NodePlace *Place = tables().Places.find(Which);
           return Place && Place->Graph == Graph;
         });
}

/// Fills in the part of a node that its task decides.
struct TaskReader {
  Node &Into;

  Status operator()(const NoTask &) { return Status::Success; }
  Status operator()(const ChildTask &What) {
    const Nodes *Child = findGraph(What.Graph);
    return Child ? give(&Into.Child, *Child) : Status::InvalidValue;
  }
  Status operator()(const WaitTask &What) { return setEvent(What.Event); }
  Status operator()(const RecordTask &What) { return setEvent(What.Event); }
  Status operator()(const auto &What) { return prepare(What, Into.Does); }

  Status setEvent(EventHandle Event) {
    return findEvent(Event) ? give(&Into.Event, Event) : Status::InvalidValue;
  }
};

NodeType typeOf(const Task &What) {
  return static_cast<NodeType>(What.index());
}

Status giveList(NodeList List, NodeHandle *Out, size_t *Count) {
  if (!Count || !Out)
    return give(Count, List.size());
  std::fill_n(Out, *Count, nullptr);
  *Count = std::min(*Count, List.size());
  std::ranges::copy(List.first(*Count), Out);
  return Status::Success;
}

Status listNodesIf(GraphHandle Graph, NodeHandle *Out, size_t *Count,
                   bool (*Wanted)(const Node &)) {
  const Nodes *All = findGraph(Graph);
  if (!All)
    return Status::InvalidValue;
  std::vector<NodeHandle> List;
  for (const Node &Each : *All)
    if (Wanted(Each))
      List.push_back(Each.Handle);
  return giveList(List, Out, Count);
}

} // namespace

Node nodeFor(const Work &What) {
  switch (What.Kind) {
  case Operation::Copy:
    return {NodeType::Copy, What};
  case Operation::Fill:
    return {NodeType::Fill, What};
  case Operation::HostFunction:
    return {NodeType::Host, What};
  default:
    return {NodeType::Kernel, What};
  }
}

Status replaceTask(Node &Changed, const Task &What) {
  return Changed.Type == typeOf(What) ? std::visit(TaskReader{Changed}, What)
                                      : Status::InvalidValue;
}

Nodes *findGraph(GraphHandle Graph) { return tables().Graphs.find(Graph); }

NodeHandle insertNode(GraphHandle Graph, NodeList Dependencies, Node New) {
  Nodes &All = *findGraph(Graph);
  New.Handle = tables().Places.add({Graph, All.size()});
  for (NodeHandle Before : Dependencies)
    New.Dependencies.push_back(tables().Places.find(Before)->Index);
  return All.emplace_back(std::move(New)).Handle;
}

std::vector<NodeHandle> leafNodes(GraphHandle Graph) {
  const Nodes &All = *findGraph(Graph);
  std::vector<NodeHandle> Leaves;
  for (const Node &Each : All)
    Leaves.push_back(Each.Handle);
  for (const Node &Each : All)
    for (size_t Before : Each.Dependencies)
      Leaves[Before] = nullptr;
  std::erase(Leaves, nullptr);
  return Leaves;
}

Status createGraph(GraphHandle *Created) {
  return tables().Graphs.create(Created, {});
}

Status cloneGraph(GraphHandle *Created, GraphHandle Original) {
  const Nodes *All = findGraph(Original);
  if (!All || failed(createGraph(Created)))
    return Status::InvalidValue;
  for (const Node &Each : *All)
    insertNode(*Created, {}, Each);
  return Status::Success;
}

Status destroyGraph(GraphHandle Graph) {
  const Nodes *All = findGraph(Graph);
  if (!All)
    return Status::InvalidValue;
  for (const Node &Each : *All)
    tables().Places.erase(Each.Handle);
  tables().Graphs.erase(Graph);
  return Status::Success;
}

Status addNode(NodeHandle *Created, GraphHandle Graph, NodeList Dependencies,
               const Task &What) {
  if (!Created || !hasNodes(Graph, Dependencies))
    return Status::InvalidValue;
  Node New{typeOf(What)};
  if (Status Result = replaceTask(New, What); failed(Result))
    return Result;
  return give(Created, insertNode(Graph, Dependencies, std::move(New)));
}

Status setNodeTask(NodeHandle Which, const Task &What) {
  Node *Found = findNode(Which);
  return Found ? replaceTask(*Found, What) : Status::InvalidValue;
}

Status nodeType(NodeHandle Which, NodeType &Type) {
  const Node *Found = findNode(Which);
  return Found ? give(&Type, Found->Type) : Status::InvalidValue;
}

Status addEdges(GraphHandle Graph, NodeList From, NodeList To) {
  if (!hasNodes(Graph, From) || !hasNodes(Graph, To))
    return Status::InvalidValue;
  for (size_t Edge = 0; Edge < From.size(); ++Edge) {
    std::vector<size_t> &Dependencies = findNode(To[Edge])->Dependencies;
    size_t Before = tables().Places.find(From[Edge])->Index;
    if (From[Edge] == To[Edge] || std::ranges::count(Dependencies, Before))
      return Status::InvalidValue;
    Dependencies.push_back(Before);
  }
  return Status::Success;
}

Status listNodes(GraphHandle Graph, NodeHandle *Out, size_t *Count) {
  return listNodesIf(Graph, Out, Count, [](const Node &) { return true; });
}

Status listRootNodes(GraphHandle Graph, NodeHandle *Out, size_t *Count) {
  return listNodesIf(Graph, Out, Count, [](const Node &Each) {
    return Each.Dependencies.empty();
  });
}

Status listEdges(GraphHandle Graph, NodeHandle *From, NodeHandle *To,
                 size_t *Count) {
  const Nodes *All = findGraph(Graph);
  if (!All || !Count || !From != !To)
    return Status::InvalidValue;
  std::vector<NodeHandle> Sources, Targets;
  for (const Node &Each : *All) {
    for (size_t Before : Each.Dependencies) {
      Sources.push_back((*All)[Before].Handle);
      Targets.push_back(Each.Handle);
    }
  }
  size_t Room = *Count;
  giveList(Sources, From, &Room);
  return giveList(Targets, To, Count);
}

Status listDependencies(NodeHandle Which, NodeHandle *Out, size_t *Count) {
  const NodePlace *Place = tables().Places.find(Which);
  if (!Place)
    return Status::InvalidValue;
  const Nodes &All = *findGraph(Place->Graph);
  std::vector<NodeHandle> List;
  for (size_t Before : All[Place->Index].Dependencies)
    List.push_back(All[Before].Handle);
  return giveList(List, Out, Count);
}

} // namespace gpuport::rt::host
