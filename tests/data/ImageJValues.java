// Prints imagej.tsv. With Debian's imagej, in this folder: java -cp /usr/share/java/ij.jar ImageJValues.java

import ij.process.AutoThresholder;
import java.util.Arrays;
import java.util.Random;
import java.util.stream.Collectors;

class ImageJValues {
    static final String[] METHODS = {"Default", "Huang", "Intermodes", "MaxEntropy", "MinError", "Moments",
                                     "Percentile", "RenyiEntropy", "Shanbhag"};

    // Two or three seeded classes, which can be clipped at both ends of the scale.
    static int[] histogram(int seed) {
        Random random = new Random(7919L * seed);
        int[] counts = new int[256];
        for (int part = 0; part < 2 + seed % 2; ++part) {
            double centre = 20 + 215 * random.nextDouble();
            double spread = 2 + 25 * random.nextDouble();
            for (int left = 500 + random.nextInt(9000); left > 0; --left)
                ++counts[(int)Math.max(0, Math.min(255, centre + spread * random.nextGaussian()))];
        }
        return counts;
    }

    public static void main(String[] arguments) {
        System.out.println("counts\t" + String.join("\t", METHODS).toLowerCase());
        for (int seed = 1; seed <= 40; ++seed) {
            int[] counts = histogram(seed);
            System.out.print(Arrays.stream(counts).mapToObj(String::valueOf).collect(Collectors.joining(",")));
            for (String method : METHODS)
                System.out.print("\t" + new AutoThresholder().getThreshold(method, counts.clone()));
            System.out.println();
        }
    }
}
