#include "Runtime/Core/Device.h"
#include "Runtime/Host/Capture.h"
#include "Runtime/Host/Costs.h"
#include "Runtime/Host/Handles.h"

namespace gpuport::rt::host {
namespace {

struct ExecutableTable : HandleTable<Nodes> {};

ExecutableTable &executables() {
  return currentDevice().part<ExecutableTable>();
}

/// Each node after its dependencies. Nodes on or after a cycle are left out.
std::vector<size_t> runningOrder(const Nodes &Graph) {
  std::vector<std::vector<size_t>> Dependents(Graph.size());
  std::vector<size_t> Waiting(Graph.size()), Order;
  for (size_t Index = 0; Index < Graph.size(); ++Index) {
    for (size_t Before : Graph[Index].Dependencies)
      Dependents[Before].push_back(Index);
    Waiting[Index] = Graph[Index].Dependencies.size();
    if (Waiting[Index] == 0)
      Order.push_back(Index);
  }
  for (size_t Done = 0; Done < Order.size(); ++Done)
    for (size_t Next : Dependents[Order[Done]])
      if (--Waiting[Next] == 0)
        Order.push_back(Next);
  return Order;
}

bool isAcyclic(const Nodes &Graph) {
  return runningOrder(Graph).size() == Graph.size() &&
         std::ranges::all_of(Graph, isAcyclic, &Node::Child);
}

/// One launch. A branch that cannot follow on the stream's track borrows one.
class GraphRun {
public:
  explicit GraphRun(Track Own) : Tracks{Own} {}
  GraphRun(const GraphRun &) = delete;
  ~GraphRun() {
    for (Track Borrowed : std::span(Tracks).subspan(1))
      returnTrack(Borrowed);
  }

  /// Runs \p Graph from \p At, which becomes the moment at which it ends.
  void run(const Nodes &Graph, Moment &At) {
    std::vector<Moment> Ends(Graph.size(), At);
    for (size_t Index : runningOrder(Graph)) {
      for (size_t Before : Graph[Index].Dependencies)
        Ends[Index].merge(Ends[Before]);
      run(Graph[Index], Ends[Index]);
      At.merge(Ends[Index]);
    }
  }

private:
  void run(const Node &Step, Moment &At) {
    Event *Marker = findEvent(Step.Event);
    if (Step.Type == NodeType::Child)
      run(Step.Child, At);
    else if (Marker && Step.Type == NodeType::RecordEvent)
      Marker->record(At);
    else if (Marker && Marker->Recorded)
      At.merge(*Marker->Recorded);
    else if (Step.Does.Run)
      perform(Step.Does, trackAfter(At.Finished), At, /*InGraph=*/true);
  }

  Track trackAfter(const Progress &Finished) {
    for (Track Which : Tracks)
      if (canContinue(Which, Finished))
        return Which;
    return Tracks.emplace_back(takeTrack(Finished));
  }

  std::vector<Track> Tracks;
};

} // namespace

Status instantiateGraph(ExecutableHandle *Created, GraphHandle Graph) {
  const Nodes *All = findGraph(Graph);
  return All && isAcyclic(*All) ? executables().create(Created, *All)
                                : Status::InvalidValue;
}

Status destroyExecutable(ExecutableHandle Executable) {
  return executables().erase(Executable) ? Status::Success
                                         : Status::InvalidValue;
}

Status setExecutableTask(ExecutableHandle Executable, NodeHandle Which,
                         const Task &What) {
  Nodes *All = executables().find(Executable);
  if (!All)
    return Status::InvalidValue;
  auto Found = std::ranges::find(*All, Which, &Node::Handle);
  return Found == All->end() ? Status::InvalidValue : replaceTask(*Found, What);
}

Status updateExecutable(ExecutableHandle Executable, GraphHandle Graph,
                        UpdateResult &Result) {
  Nodes *Old = executables().find(Executable);
  const Nodes *New = findGraph(Graph);
  if (!Old || !New)
    return Status::InvalidValue;
  auto Same = [&](auto Part) {
    return std::ranges::equal(*Old, *New, {}, Part, Part);
  };
  Result = !Same(&Node::Dependencies) ? UpdateResult::TopologyChanged
           : !Same(&Node::Type)       ? UpdateResult::TypeChanged
                                      : UpdateResult::Updated;
  if (Result != UpdateResult::Updated)
    return Status::GraphUpdateFailure;
  for (size_t Index = 0; Index < Old->size(); ++Index) {
    Node &Each = (*Old)[Index];
    NodeHandle Original = Each.Handle;
    Each = (*New)[Index];
    Each.Handle = Original;
  }
  return Status::Success;
}

Status uploadGraph(ExecutableHandle Executable, StreamHandle Stream) {
  if (!executables().find(Executable))
    return Status::InvalidValue;
  return findQueue(Stream) ? Status::Success : Status::InvalidHandle;
}

Status launchGraph(ExecutableHandle Executable, StreamHandle Stream) {
  if (Status Result = uploadGraph(Executable, Stream); failed(Result))
    return Result;
  const Nodes &All = *executables().find(Executable);
  Queue &Into = *findQueue(Stream);
  if (Into.Capturing)
    return captureNode(Into.Capturing, {.Type = NodeType::Child, .Child = All});
  advanceHostTime(hostCosts().GraphLaunch);
  return extend(Into, [&](Moment &Tail) { GraphRun(Into.Own).run(All, Tail); });
}

} // namespace gpuport::rt::host
