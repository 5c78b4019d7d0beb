// The kennel's records, kept in memory, and its rules. All names are made up.

export interface Dog {
  id: number;
  name: string;
  breed: string;
  kilos: number;
  owner: string;
  phone: string;
  feeding: string;
  notes: string[];
}

export interface Stay {
  id: number;
  dog: Dog;
  arrives: string;
  leaves: string;
  grooming: boolean;
  status: "booked" | "checked in" | "checked out" | "cancelled";
}

export interface Booking {
  dog: string;
  arrives: string;
  leaves: string;
  grooming: boolean;
}

const DOGS: [name: string, breed: string, kilos: number, owner: string][] = [
  ["Pickle", "Beagle", 11, "Noor Haddad"],
  ["Biscuit", "Labrador", 29, "Tom Okafor"],
  ["Mochi", "Shiba Inu", 9, "Yuki Brandt"],
  ["Juniper", "Border Collie", 18, "Ana Reyes"],
  ["Waffles", "Corgi", 12, "Sam Lindqvist"],
  ["Otis", "Labrador", 33, "Priya Nair"],
  ["Clover", "Whippet", 13, "Joe Marchetti"],
  ["Banjo", "Beagle", 12, "Ella Novak"],
  ["Hazel", "Poodle", 21, "Ravi Dunn"],
  ["Fig", "Dachshund", 7, "Mia Torres"],
  ["Rocket", "Greyhound", 30, "Leo Amari"],
  ["Tansy", "Spaniel", 14, "Kim Osei"],
];
const STAYS: [dog: number, arrives: string, leaves: string, status: Stay["status"]][] = [
  [1, "2031-03-01", "2031-03-04", "checked in"],
  [2, "2031-03-02", "2031-03-09", "checked in"],
  [3, "2031-03-03", "2031-03-05", "checked in"],
  [4, "2031-03-04", "2031-03-08", "booked"],
  [5, "2031-03-04", "2031-03-06", "booked"],
  [6, "2031-03-12", "2031-03-22", "booked"],
];
const MEALS = ["Two cups of kibble at 7 and at 5", "One tin at 8, with no chicken", "Raw mince twice a day"];
const [NIGHT_PRICE, GROOMING_PRICE, MOST_NIGHTS, DAY_MS] = [40, 25, 21, 86_400_000];

export function nightsOf({ arrives, leaves }: Pick<Stay, "arrives" | "leaves">): number {
  return (Date.parse(leaves) - Date.parse(arrives)) / DAY_MS;
}

export function priceOf(stay: Stay): number {
  return nightsOf(stay) * NIGHT_PRICE + (stay.grooming ? GROOMING_PRICE : 0);
}

export class Kennel {
  readonly dogs: Dog[] = DOGS.map(([name, breed, kilos, owner], at) => ({
    id: at + 1,
    name,
    breed,
    kilos,
    owner,
    phone: `555 01${10 + 7 * at}`,
    feeding: MEALS[at % MEALS.length] ?? "",
    notes: [],
  }));
  readonly stays: Stay[] = STAYS.map(([dog, arrives, leaves, status], at) => ({
    id: at + 1,
    dog: this.dogs[dog - 1] as Dog,
    arrives,
    leaves,
    grooming: false,
    status,
  }));
  /** A line for each change. */
  readonly journal: string[] = [];

  /** Gives the stay, or what is wrong with each field. */
  book(booking: Booking): { stay: Stay } | { faults: Partial<Record<keyof Booking, string>> } {
    const { arrives, leaves, grooming } = booking;
    const [dog, nights] = [this.dogs.find(({ id }) => String(id) === booking.dog), nightsOf(booking)];
    const overlaps = (stay: Stay): boolean =>
      stay.dog === dog && stay.status !== "cancelled" && stay.arrives < leaves && arrives < stay.leaves;
    if (!dog) return { faults: { dog: "Choose a dog." } };
    if (!(nights > 0)) return { faults: { leaves: "The dog has to leave after it arrives." } };
    if (nights > MOST_NIGHTS) return { faults: { leaves: `A stay can be at most ${MOST_NIGHTS} nights.` } };
    if (this.stays.some(overlaps))
      return { faults: { arrives: `${dog.name} already has a stay on those days.` } };
    const stay: Stay = { id: this.stays.length + 1, dog, arrives, leaves, grooming, status: "booked" };
    this.stays.push(stay);
    this.journal.push(`booked ${dog.name} ${arrives} ${leaves}${grooming ? " grooming" : ""}`);
    return { stay };
  }

  /** Gives whether the stay was in a state to change so. */
  move(stay: Stay, status: Stay["status"]): boolean {
    if (stay.status !== (status === "checked out" ? "checked in" : "booked")) return false;
    stay.status = status;
    this.journal.push(`${status} ${stay.dog.name}`);
    return true;
  }

  note(dog: Dog, text: string): void {
    dog.notes.push(text);
    this.journal.push(`noted ${dog.name}: ${text}`);
  }
}
