-- Maps, sets, type classes, laziness and big integers.
import Data.Char (toUpper)
import Data.List (foldl', sortBy)
import qualified Data.Map.Strict as Map
import Data.Ord (comparing)

data Term = Number Integer | Sum Term Term | Product Term Term | Let String Term Term | Name String
  deriving (Show, Eq, Ord)

evaluate :: Map.Map String Integer -> Term -> Either String Integer
evaluate _ (Number n) = Right n
evaluate names (Sum a b) = (+) <$> evaluate names a <*> evaluate names b
evaluate names (Product a b) = (*) <$> evaluate names a <*> evaluate names b
evaluate names (Let name a b) = evaluate names a >>= \value -> evaluate (Map.insert name value names) b
evaluate names (Name name) = maybe (Left name) Right (Map.lookup name names)

primes :: [Int]
primes = 2 : filter (\n -> all ((/= 0) . mod n) (takeWhile (\p -> p * p <= n) primes)) [3, 5 ..]

main :: IO ()
main = do
  let counts = foldl' (\m p -> Map.insertWith (+) (p `mod` 30) (1 :: Int) m) Map.empty (take 20000 primes)
      square = Let "x" (Number (2 ^ 70)) (Sum (Product (Name "x") (Name "x")) (Number 1))
  print (sortBy (comparing snd) (Map.toList counts))
  print (square, evaluate Map.empty square, evaluate Map.empty (Name "y"))
  putStrLn (map toUpper (show (product [1 .. 30 :: Integer], compare square (Name "x"))))
