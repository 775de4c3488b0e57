import java.security.SecureRandom;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Scanner;
import org.bouncycastle.crypto.AsymmetricCipherKeyPair;
import org.bouncycastle.crypto.generators.HSSKeyPairGenerator;
import org.bouncycastle.crypto.params.*;
import org.bouncycastle.crypto.signers.HSSSigner;
import org.bouncycastle.crypto.util.SubjectPublicKeyInfoFactory;

/**
 * Bouncy Castle's HSS as a peer. For test_lms_peers.py, it reads lines "PUBLIC_KEY SIGNATURE MESSAGE
 * CODES" in hex. It answers each with its verdict on that signature, its verdict on it with another
 * message, and a SubjectPublicKeyInfo and a signature of its own. CODES has the two type codes of each
 * level of that key, in a byte each.
 *
 * With the argument "speed", it answers each line of CODES with the seconds of one key generation and
 * the median seconds of a verification, for tools/bench.
 */
public class BouncyCastleLms {
    static final HexFormat HEX = HexFormat.of();

    static AsymmetricCipherKeyPair generate(byte[] codes) {
        LMSParameters[] levels = new LMSParameters[codes.length / 2];
        for (int i = 0; i < levels.length; i++) {
            levels[i] = LMSParameters.create(LMSigParameters.getParametersForType(codes[2 * i]),
                    LMOtsParameters.getParametersForType(codes[2 * i + 1]));
        }
        HSSKeyPairGenerator generator = new HSSKeyPairGenerator();
        generator.init(new HSSKeyGenerationParameters(levels, new SecureRandom()));
        return generator.generateKeyPair();
    }

    static HSSSigner signer(boolean signing, AsymmetricKeyParameter key) {
        HSSSigner signer = new HSSSigner();
        signer.init(signing, key);
        return signer;
    }

    static void exchange(Scanner input) throws Exception {
        HSSSigner verifier = signer(false, HSSPublicKeyParameters.getInstance(HEX.parseHex(input.next())));
        byte[] signature = HEX.parseHex(input.next());
        byte[] message = HEX.parseHex(input.next());
        AsymmetricCipherKeyPair own = generate(HEX.parseHex(input.next()));
        HSSSigner signer = signer(true, own.getPrivate());
        signer.generateSignature(message); // so that the next has an index other than 0
        System.out.printf("%b %b %s %s%n", verifier.verifySignature(message, signature),
                verifier.verifySignature(new byte[] {0}, signature),
                HEX.formatHex(SubjectPublicKeyInfoFactory.createSubjectPublicKeyInfo(own.getPublic()).getEncoded()),
                HEX.formatHex(signer.generateSignature(message)));
    }

    static void time(byte[] codes) {
        long start = System.nanoTime();
        AsymmetricCipherKeyPair keys = generate(codes);
        long keygen = System.nanoTime() - start;

        byte[] message = new byte[59];
        HSSSigner signer = signer(true, keys.getPrivate()), verifier = signer(false, keys.getPublic());
        long[] times = new long[101];
        for (int i = 0; i < times.length; i++) {
            byte[] signature = signer.generateSignature(message);
            start = System.nanoTime();
            if (!verifier.verifySignature(message, signature)) {
                throw new IllegalStateException("Bouncy Castle rejects its own signature");
            }
            times[i] = System.nanoTime() - start;
        }
        Arrays.sort(times);
        System.out.println(keygen / 1e9 + " " + times[times.length / 2] / 1e9);
    }

    public static void main(String[] arguments) throws Exception {
        Scanner input = new Scanner(System.in);
        while (input.hasNext()) {
            if (arguments.length > 0) {
                time(HEX.parseHex(input.next()));
            } else {
                exchange(input);
            }
        }
    }
}
