package dev.orrery.jvm.internal.load;

import static dev.orrery.jvm.internal.patch.Bytecode.has;
import static org.objectweb.asm.Opcodes.ACC_FINAL;
import static org.objectweb.asm.Opcodes.ACC_INTERFACE;
import static org.objectweb.asm.Opcodes.ACC_STATIC;
import static org.objectweb.asm.Opcodes.V1_8;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldNode;

/**
 * The facts about a class that rewriting another needs, read without loading it.
 *
 * @param fields the access flags of each field, by name and descriptor
 * @param moved the static fields that each host has its own copy of: all but constants
 */
record ClassOutline(
    String name,
    int version,
    boolean isInterface,
    String parent,
    List<String> interfaces,
    Map<String, Integer> fields,
    List<FieldNode> moved,
    Set<String> methods) {

  static ClassOutline of(byte[] bytes) {
    ClassNode type = new ClassNode();
    new ClassReader(bytes).accept(type, ClassReader.SKIP_CODE | ClassReader.SKIP_DEBUG);
    return new ClassOutline(
        type.name,
        type.version & 0xffff,
        has(type.access, ACC_INTERFACE),
        Objects.requireNonNullElse(type.superName, "java/lang/Object"),
        type.interfaces,
        type.fields.stream().collect(Collectors.toMap(f -> f.name + f.desc, f -> f.access)),
        type.fields.stream()
            .filter(
                f -> has(f.access, ACC_STATIC) && (f.value == null || !has(f.access, ACC_FINAL)))
            .toList(),
        type.methods.stream().map(m -> m.name + m.desc).collect(Collectors.toSet()));
  }

  boolean hasInitializer() {
    return methods.contains("<clinit>()V");
  }

  boolean moves(String field) {
    return moved.stream().anyMatch(candidate -> candidate.name.equals(field));
  }

  /** An old interface can have no static method, so its initialiser goes to its holder. */
  boolean keepsInitializer() {
    return !isInterface || version >= V1_8;
  }
}
