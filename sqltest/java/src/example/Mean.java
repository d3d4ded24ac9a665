package example;

import org.apache.hadoop.hive.ql.exec.UDAF;
import org.apache.hadoop.hive.ql.exec.UDAFEvaluator;

/** The older kind of aggregate, with a class as its partial result. */
public class Mean extends UDAF {
  public static class Total {
    private long count;
    private double sum;
  }

  public static class Evaluator implements UDAFEvaluator {
    private Total total = new Total();

    @Override
    public void init() { total = new Total(); }

    public boolean iterate(Double x) {
      if (x != null) {
        total.count++;
        total.sum += x;
      }
      return true;
    }

    public Total terminatePartial() { return total.count == 0 ? null : total; }

    public boolean merge(Total other) {
      if (other != null) {
        total.count += other.count;
        total.sum += other.sum;
      }
      return true;
    }

    public Double terminate() { return total.count == 0 ? null : total.sum / total.count; }
  }
}
