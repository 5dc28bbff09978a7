-- Threads, transactions, exceptions, mutable arrays, and calls to and from C.
import Control.Concurrent
import Control.Exception
import Control.Monad
import Data.Array.ST
import Data.Array.Unboxed
import Data.IORef
import Foreign hiding (newArray, void)
import Foreign.C.Types
import GHC.Conc

type Comparison = Ptr CInt -> Ptr CInt -> IO CInt
foreign import ccall "wrapper" wrap :: Comparison -> IO (FunPtr Comparison)
foreign import ccall "qsort" qsort :: Ptr CInt -> CSize -> CSize -> FunPtr Comparison -> IO ()
foreign import ccall unsafe "hypot" hypot :: Double -> Double -> Double

sieve :: Int -> UArray Int Bool
sieve limit = runSTUArray $ do
  marks <- newArray (2, limit) True
  forM_ [2 .. limit] $ \n -> readArray marks n >>= \isPrime ->
    when isPrime $ forM_ [2 * n, 3 * n .. limit] $ \multiple -> writeArray marks multiple False
  return marks

main :: IO ()
main = do
  total <- newTVarIO (0 :: Int)
  count <- newIORef (0 :: Int)
  done <- newEmptyMVar
  forM_ [1 .. 4] $ \k -> forkIO $ do
    forM_ [1 .. 2000] $ \i -> atomically (readTVar total >>= (writeTVar total $!) . (+ i * k))
      >> atomicModifyIORef' count (\n -> (n + 1, ()))
    putMVar done ()
  replicateM_ 4 (takeMVar done)
  (,) <$> readTVarIO total <*> readIORef count >>= print
  try (evaluate (1 `div` (0 :: Int))) >>= \result -> print (result :: Either ArithException Int)
  print (length (filter id (elems (sieve 300000))), hypot 3 4, foldr (+) 0 [1 .. 1000000 :: Integer])
  comparison <- wrap (\a b -> (-) <$> peek a <*> peek b)
  withArrayLen [5, -3, 9, 1, 7] $ \size items -> qsort items (fromIntegral size) 4 comparison >> peekArray size items >>= print
