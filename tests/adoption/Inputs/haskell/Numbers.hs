-- Floating point, narrow words, and the primitives that become LLVM's intrinsics.
{-# LANGUAGE MagicHash, UnboxedTuples #-}
import Data.Bits
import Data.Int
import Data.Word
import GHC.Exts
import GHC.IO (IO (..))

integrate :: (Double -> Double) -> Int -> Double
integrate f steps = go 0 0
  where go i total | i == steps = total / fromIntegral steps
                   | otherwise = go (i + 1) $! total + f (fromIntegral i / fromIntegral steps)

{-# NOINLINE mixed #-}
mixed :: Float -> Double -> Float -> Double -> Int -> Float -> Double -> Double -> Double
mixed a b c d n e f g | n == 0 = realToFrac (a + c + e) + b + d + f + g
                      | otherwise = mixed (c * 0.5) (d + 1) e f (n - 1) (sqrt (abs a)) g (b ** 0.5)

{-# NOINLINE wide #-}
wide :: Word -> Word -> (Word, Word, Int, Word)
wide (W# a) (W# b) = case (# timesWord2# a b, addIntC# (word2Int# a) (word2Int# b), quotRemWord2# 1## a b #) of
  (# (# high, low #), (# _, carry #), (# quotient, _ #) #) -> (W# high, W# low, I# carry, W# quotient)

{-# NOINLINE bytes #-}
bytes :: Int -> IO (Int, Int, Word, Int)
bytes (I# size) = IO $ \s0 -> case newByteArray# size s0 of
  (# s1, a #) -> case newByteArray# size (setByteArray# a 0# size 3# s1) of
    (# s2, b #) -> case fetchAddIntArray# a 1# 5# (prefetchMutableByteArray3# a 0# s2) of
      (# s3, old #) -> case casIntArray# b 1# (old +# 5#) 9# (copyMutableByteArray# a 0# b 0# size s3) of
        (# s4, seen #) -> case readIntArray# b 0# (copyMutableByteArray# b 8# b 4# 8# s4) of
          (# s5, word #) -> (# s5, (I# seen, I# word, W# (bitReverse# (pdep# (int2Word# seen) 0xf0f0f0##)),
                                    I# (word2Int# (ctz16# (int2Word# size)))) #)

main :: IO ()
main = do
  let seeds = take 1000 (iterate (\x -> (x `xor` shiftR x 29) * 6364136223846793005 + 1) 1) :: [Word64]
  print (integrate (\x -> sin x * exp x + log (1 + x) + tanh x) 100000, mixed 1 2 3 4 50 5 6 7)
  print (sum (map popCount seeds), sum (map countLeadingZeros seeds), sum (map byteSwap64 seeds))
  print (sum (map fromIntegral seeds) :: Int8, product (map ((.|. 1) . fromIntegral) seeds) :: Word16)
  print (sum [fromIntegral x `quot` 7 + fromIntegral x `mod` (-13) | x <- seeds] :: Int32)
  print (wide 0x7fedcba987654321 0x7123456789abcdef, truncate (1e10 / 3 :: Double) :: Int, round (2.5 :: Float) :: Int)
  bytes 64 >>= print
