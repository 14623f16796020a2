package dev.orrery.codec;

import java.lang.reflect.GenericArrayType;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.lang.reflect.TypeVariable;
import java.lang.reflect.WildcardType;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** A type with all its variables filled in. */
record Declared(Class<?> type, List<Declared> arguments) {
  /** The type of something declared inside this one. */
  Declared resolve(Type inner) {
    if (inner instanceof ParameterizedType generic) {
      return new Declared(
          (Class<?>) generic.getRawType(),
          Stream.of(generic.getActualTypeArguments()).map(this::resolve).toList());
    } else if (inner instanceof TypeVariable<?> variable) {
      return argument(Arrays.asList(type.getTypeParameters()).indexOf(variable));
    } else if (inner instanceof WildcardType wildcard) {
      return resolve(wildcard.getUpperBounds()[0]);
    }
    return inner instanceof GenericArrayType
        ? unknown()
        : new Declared((Class<?>) inner, List.of());
  }

  /** A member of this sealed interface, with the type arguments that it inherits. */
  Declared member(Class<?> member) {
    List<Type> passed = List.of();
    for (Type parent : member.getGenericInterfaces()) {
      if (parent instanceof ParameterizedType generic && generic.getRawType().equals(type)) {
        passed = List.of(generic.getActualTypeArguments());
      }
    }
    return new Declared(
        member,
        Stream.of(member.getTypeParameters()).map(passed::indexOf).map(this::argument).toList());
  }

  Declared argument(int index) {
    return index >= 0 && index < arguments.size() ? arguments.get(index) : unknown();
  }

  private static Declared unknown() {
    return new Declared(Object.class, List.of());
  }
}
