package culvert.polyglot;

/** A parsed expression. */
interface Expression {
    Object evaluate(Namespace root);
}
