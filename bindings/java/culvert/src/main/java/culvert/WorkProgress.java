package culvert;

/**
 * How far watched work has come.
 *
 * @param stage what it is doing
 * @param fraction about what share of that stage is done, from 0 to 1
 */
public record WorkProgress(WorkStage stage, double fraction) {}
