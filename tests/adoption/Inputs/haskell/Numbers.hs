-- Floating point, narrow words, and the primitives that become LLVM's intrinsics.
{-# LANGUAGE MagicHash, UnboxedTuples #-}
import Data.Bits
import Data.Int
import Data.Word
import GHC.Exts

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

main :: IO ()
main = do
  let seeds = take 1000 (iterate (\x -> (x `xor` shiftR x 29) * 6364136223846793005 + 1) 1) :: [Word64]
  print (integrate (\x -> sin x * exp x + log (1 + x) + tanh x) 100000, mixed 1 2 3 4 50 5 6 7)
  print (sum (map popCount seeds), sum (map countLeadingZeros seeds), sum (map byteSwap64 seeds))
  print (sum (map fromIntegral seeds) :: Int8, product (map ((.|. 1) . fromIntegral) seeds) :: Word16)
  print (sum [fromIntegral x `quot` 7 + fromIntegral x `mod` (-13) | x <- seeds] :: Int32)
  print (wide 0x7fedcba987654321 0x7123456789abcdef, truncate (1e10 / 3 :: Double) :: Int, round (2.5 :: Float) :: Int)
