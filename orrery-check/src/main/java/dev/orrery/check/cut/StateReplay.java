package dev.orrery.check.cut;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.orrery.NodeId;
import dev.orrery.codec.Codec;
import dev.orrery.internal.util.input.UserClasses;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** Follows one life of a node through the application's {@link Transition}. */
final class StateReplay<S, M> {
  private record Loaded(Transition<?, ?> transition, Map<String, Codec<? extends Record>> events) {}

  private static final ClassValue<Loaded> LOADED =
      new ClassValue<>() {
        @Override
        protected Loaded computeValue(Class<?> type) {
          Transition<?, ?> transition = UserClasses.instance(type, Transition.class);
          Map<String, Codec<? extends Record>> events = new HashMap<>();
          transition.events().forEach(kind -> events.put(kind.getSimpleName(), Codec.of(kind)));
          return new Loaded(transition, events);
        }
      };

  private final Transition<S, M> transition;
  private final Map<String, Codec<? extends Record>> events;
  private final Codec<S> states;
  private final Codec<M> messages;
  private S state;

  private StateReplay(
      Transition<S, M> transition, Map<String, Codec<? extends Record>> events, JsonNode initial) {
    this.transition = transition;
    this.events = events;
    this.states = transition.states();
    this.messages = transition.messages();
    this.state = states.decode(initial);
  }

  /** The class of this name if it is a transition function. No other is even initialised. */
  static Optional<Class<?>> find(String name) {
    return UserClasses.find(name).filter(Transition.class::isAssignableFrom);
  }

  static StateReplay<?, ?> of(Class<?> transition, JsonNode initial) {
    Loaded loaded = LOADED.get(transition);
    return new StateReplay<>(loaded.transition, loaded.events, initial);
  }

  boolean reads(String type) {
    return events.containsKey(type);
  }

  void sent(String to, JsonNode message) {
    state = transition.sent(state, new NodeId(to), messages.decode(message));
  }

  void received(String from, JsonNode message) {
    state = transition.received(state, new NodeId(from), messages.decode(message));
  }

  void emitted(String type, JsonNode event) {
    state = transition.emitted(state, requireNonNull(events.get(type)).decode(event));
  }

  String state() {
    return states.encode(state);
  }

  /** A logged state, in the same spelling as {@link #state()}. */
  String spell(JsonNode logged) {
    return states.encode(states.decode(logged));
  }
}
