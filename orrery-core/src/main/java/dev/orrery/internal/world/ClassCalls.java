package dev.orrery.internal.world;

import dev.orrery.Untracked;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.AnnotationVisitor;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.Handle;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/** What each method of one class calls, read from its class file. */
final class ClassCalls extends ClassVisitor {
  private static final String UNTRACKED = Type.getDescriptor(Untracked.class);

  /** A method or constructor. */
  record Member(String owner, String name, String descriptor) {
    boolean isConstructor() {
      return name.equals("<init>");
    }

    boolean isLambda() {
      return name.startsWith("lambda$");
    }

    Member in(String otherOwner) {
      return new Member(otherOwner, name, descriptor);
    }

    String place() {
      return name.startsWith("<") || isLambda() ? owner : owner + "." + name;
    }

    @Override
    public String toString() {
      return (isConstructor() ? "new " + owner : owner + "." + name)
          + (descriptor.startsWith("()") ? "()" : "(...)");
    }
  }

  /** A call, a lambda or a method reference. */
  record Use(Member target, boolean isVirtual) {}

  private final String owner;
  private final List<String> supertypes = new ArrayList<>();
  private final Map<Member, List<Use>> uses = new LinkedHashMap<>();
  private final List<Member> entrances = new ArrayList<>();

  private ClassCalls(String owner) {
    super(Opcodes.ASM9);
    this.owner = owner;
  }

  /** Empty for a class whose file cannot be read, such as a lambda's. */
  static Optional<ClassCalls> of(Class<?> neighbour, String name) {
    try (InputStream in = neighbour.getResourceAsStream("/" + name.replace('.', '/') + ".class")) {
      if (in == null) {
        return Optional.empty();
      }
      ClassCalls calls = new ClassCalls(name);
      new ClassReader(in).accept(calls, ClassReader.SKIP_DEBUG | ClassReader.SKIP_FRAMES);
      return Optional.of(calls);
    } catch (IOException | IllegalArgumentException e) {
      return Optional.empty();
    }
  }

  List<String> supertypes() {
    return supertypes;
  }

  Set<Member> methods() {
    return uses.keySet();
  }

  /** What makes an object of the class, or can be called on one. A {@code main} does neither. */
  List<Member> entrances() {
    return entrances;
  }

  /** None for a method that is marked {@link Untracked}. */
  List<Use> usesIn(Member method) {
    return uses.getOrDefault(method, List.of());
  }

  @Override
  public void visit(
      int version, int access, String name, String signature, String parent, String[] interfaces) {
    Stream.concat(Stream.ofNullable(parent), Stream.of(interfaces))
        .forEach(type -> supertypes.add(type.replace('/', '.')));
  }

  @Override
  public MethodVisitor visitMethod(
      int access, String name, String descriptor, String signature, String[] exceptions) {
    List<Use> found = new ArrayList<>();
    Member method = new Member(owner, name, descriptor);
    uses.put(method, found);
    boolean makes =
        name.startsWith("<") || Type.getReturnType(descriptor).getClassName().equals(owner);
    if (!method.isLambda() && (makes || (access & Opcodes.ACC_STATIC) == 0)) {
      entrances.add(method);
    }
    return new Body(found);
  }

  private static final class Body extends MethodVisitor {
    private final List<Use> found;
    private boolean untracked;

    Body(List<Use> found) {
      super(Opcodes.ASM9);
      this.found = found;
    }

    @Override
    public @Nullable AnnotationVisitor visitAnnotation(String descriptor, boolean visible) {
      untracked |= descriptor.equals(UNTRACKED);
      return null;
    }

    @Override
    public void visitMethodInsn(
        int opcode, String owner, String name, String descriptor, boolean isInterface) {
      add(
          owner,
          name,
          descriptor,
          opcode == Opcodes.INVOKEVIRTUAL || opcode == Opcodes.INVOKEINTERFACE);
    }

    @Override
    public void visitInvokeDynamicInsn(
        String name, String descriptor, Handle bootstrap, Object... arguments) {
      for (Object argument : arguments) {
        if (argument instanceof Handle handle && handle.getTag() >= Opcodes.H_INVOKEVIRTUAL) {
          int tag = handle.getTag();
          add(
              handle.getOwner(),
              handle.getName(),
              handle.getDesc(),
              tag == Opcodes.H_INVOKEVIRTUAL || tag == Opcodes.H_INVOKEINTERFACE);
        }
      }
    }

    private void add(String owner, String name, String descriptor, boolean isVirtual) {
      if (!untracked) {
        found.add(new Use(new Member(owner.replace('/', '.'), name, descriptor), isVirtual));
      }
    }
  }
}
