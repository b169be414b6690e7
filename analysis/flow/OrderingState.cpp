//===- OrderingState.cpp - What is known to follow a piece of work --------===//

#include "analysis/flow/OrderingState.h"

using namespace llvm;

namespace gsohc {

bool OrderingState::meet(const OrderingState &Other) {
  const auto Summary = [this] {
    return std::tuple(Facts, Streams.size(), Events.size(), DrainedStream, Home,
                      Launch, OwedFault, OwedLaunchError);
  };
  const auto Before = Summary();
  // Complete work precedes everything.
  const Fact Checks = Fact::Reported | Fact::Sealed;
  if (has(Fact::Complete) && !Other.has(Fact::Complete)) {
    Facts = Other.Facts & (Facts | ~Checks);
    Streams = Other.Streams;
    Events = Other.Events;
    DrainedStream = Other.DrainedStream;
    Home = Other.Home;
    Launch = Other.Launch;
  } else if (Other.has(Fact::Complete)) {
    Facts &= Other.Facts | ~Checks;
  } else {
    Facts &= Other.Facts;
    erase_if(Streams,
             [&](HandleKey K) { return !is_contained(Other.Streams, K); });
    erase_if(Events,
             [&](HandleKey K) { return !is_contained(Other.Events, K); });
    if (DrainedStream != Other.DrainedStream)
      DrainedStream = NoId;
    if (Home != Other.Home)
      Home = NoId;
    if (Launch != Other.Launch)
      Launch = NoId;
  }
  Blurred = std::min(Blurred, Other.Blurred);
  OwedFault = OwedFault.joined(Other.OwedFault);
  OwedLaunchError = OwedLaunchError.joined(Other.OwedLaunchError);
  return Summary() != Before;
}

bool OrderingState::isIn(const Handle &Stream) const {
  return has(Fact::Complete) || is_contained(Streams, Stream.Key) ||
         (Stream.Key == Handle::Legacy && has(Fact::InBlockingStream));
}

bool OrderingState::precedes(const Handle &Stream) const {
  return isIn(Stream) || has(Fact::AheadOfAll) ||
         (Stream.IsBlocking && has(Fact::InLegacyStream));
}

void OrderingState::enter(const Handle &Stream) {
  // Finished work precedes everything, and stays on its own device.
  if (has(Fact::Complete))
    return;
  if (Stream.Key != NoId && !is_contained(Streams, Stream.Key))
    Streams.push_back(Stream.Key);
  if (Stream.IsOnCurrentDevice)
    add(Fact::OnCurrentDevice);
  if (Stream.IsBlocking)
    add(Fact::InBlockingStream);
}

void OrderingState::enterEvent(const Handle &Event) {
  if (Event.Key != NoId && !precedesEvent(Event))
    Events.push_back(Event.Key);
}

void OrderingState::forgetHandles(function_ref<bool(HandleKey)> IsStale) {
  erase_if(Streams, IsStale);
  erase_if(Events, IsStale);
  if (DrainedStream != NoId && IsStale(DrainedStream))
    DrainedStream = NoId;
}

} // namespace gsohc
